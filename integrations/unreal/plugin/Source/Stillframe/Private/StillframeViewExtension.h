#pragma once

#include "SceneViewExtension.h"
#include "StillframeRenderThread.h"
#include "UObject/WeakObjectPtrTemplates.h"

class FViewport;
class UMaterialInstanceDynamic;
struct FPostProcessMaterialInputs;

/** Hands the primary player's view, after tonemapping, to the render thread. */
class FStillframeViewExtension final : public FSceneViewExtensionBase
{
public:
	FStillframeViewExtension(const FAutoRegister& AutoRegister,
	                         const TSharedRef<FStillframeRenderThread>& InRenderThread);

	/** Game thread. Without a viewport it is inactive. The material, if any, is added to that view. */
	void Show(const FViewport* InViewport, UMaterialInstanceDynamic* InMaterial);

	virtual void SetupViewFamily(FSceneViewFamily& InViewFamily) override {}
	virtual void SetupView(FSceneViewFamily& InViewFamily, FSceneView& InView) override;
	virtual void BeginRenderViewFamily(FSceneViewFamily& InViewFamily) override {}
	virtual void SubscribeToPostProcessingPass(EPostProcessingPass Pass, const FSceneView& InView,
	                                           FAfterPassCallbackDelegateArray& InOutPassCallbacks,
	                                           bool bIsPassEnabled) override;
	/** After other extensions, so that what they draw is frozen and covered too. */
	virtual int32 GetPriority() const override { return -10000; }

protected:
	virtual bool IsActiveThisFrame_Internal(const FSceneViewExtensionContext& Context) const override;

private:
	FScreenPassTexture AfterTonemap(FRDGBuilder& Graph, const FSceneView& View,
	                                const FPostProcessMaterialInputs& Inputs);

	const TSharedRef<FStillframeRenderThread> RenderThread;

	/** These two are the game thread's. The viewport is only ever compared. */
	const FViewport* Viewport = nullptr;
	TWeakObjectPtr<UMaterialInstanceDynamic> Material;
};

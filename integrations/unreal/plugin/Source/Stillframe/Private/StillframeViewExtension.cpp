#include "StillframeViewExtension.h"

#include "BlendableManager.h"
#include "Engine/BlendableInterface.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "PostProcess/PostProcessMaterialInputs.h"
#include "SceneUtils.h"
#include "SceneView.h"
#include "SceneViewExtensionContext.h"
#include "StereoRendering.h"

using namespace Stillframe;

namespace
{
bool IsPrimaryView(const FSceneView& View)
{
	Glue::ViewFacts Facts;
	Facts.game_view = View.bIsGameView;
	Facts.scene_capture = View.bIsSceneCapture;
	Facts.reflection_capture = View.bIsReflectionCapture;
	Facts.planar_reflection = View.bIsPlanarReflection;
	Facts.stereo = View.StereoPass != EStereoscopicPass::eSSP_FULL;
	// This also holds for a view that has yet to be added to its family.
	for (const FSceneView* Other : View.Family->Views)
	{
		if (Other == &View)
		{
			break;
		}
		++Facts.views_before;
	}
	return Glue::is_primary_view(Facts);
}

bool HasLateMaterials(const FSceneView& View)
{
	const FBlendableManager& Blendables = View.FinalPostProcessSettings.BlendableManager;
	FBlendableEntry* Place = nullptr;
	while (const FPostProcessMaterialNode* Node = Blendables.IterateBlendables<FPostProcessMaterialNode>(Place))
	{
		if (Node->GetLocation() == BL_SceneColorAfterTonemapping)
		{
			return true;
		}
	}
	return false;
}

ISceneViewExtension::EPostProcessingPass PassToFollow(const FSceneView& View, bool bByMaterial)
{
	using EPass = ISceneViewExtension::EPostProcessingPass;
	Glue::ChainFacts Facts;
	Facts.fxaa = View.AntiAliasingMethod == AAM_FXAA;
	Facts.late_materials = HasLateMaterials(View);
	Facts.by_material = bByMaterial;
	const Glue::Hook Hook = Glue::hook_for(Facts);
	// The only hook after those materials is named for a debug pass.
	return Hook == Glue::Hook::materials ? EPass::VisualizeDepthOfField
	       : Hook == Glue::Hook::fxaa    ? EPass::FXAA
	                                     : EPass::Tonemap;
}
} // namespace

FStillframeViewExtension::FStillframeViewExtension(const FAutoRegister& AutoRegister,
                                                   const TSharedRef<FStillframeRenderThread>& InRenderThread)
    : FSceneViewExtensionBase(AutoRegister), RenderThread(InRenderThread)
{
}

void FStillframeViewExtension::Show(const FViewport* InViewport, UMaterialInstanceDynamic* InMaterial)
{
	Viewport = InViewport;
	Material = InMaterial;
}

bool FStillframeViewExtension::IsActiveThisFrame_Internal(const FSceneViewExtensionContext& Context) const
{
	// Scene captures have no viewport. Editor viewports and other PIE clients have their own.
	return Viewport != nullptr && Context.Viewport == Viewport;
}

void FStillframeViewExtension::SetupView(FSceneViewFamily& InViewFamily, FSceneView& InView)
{
	const UMaterialInstanceDynamic* Shown = Material.Get();
	if (Shown != nullptr && IsPrimaryView(InView))
	{
		Shown->OverrideBlendableSettings(InView, 1.0f);
	}
}

void FStillframeViewExtension::SubscribeToPostProcessingPass(EPostProcessingPass Pass, const FSceneView& InView,
                                                             FAfterPassCallbackDelegateArray& InOutPassCallbacks,
                                                             bool bIsPassEnabled)
{
	if (RenderThread->Concerns(Glue::Layer::scene) && IsPrimaryView(InView) &&
	    Pass == PassToFollow(InView, RenderThread->IsByMaterial()))
	{
		InOutPassCallbacks.Add(FAfterPassCallbackDelegate::CreateRaw(this, &FStillframeViewExtension::AfterTonemap));
	}
}

FScreenPassTexture FStillframeViewExtension::AfterTonemap(FRDGBuilder& Graph, const FSceneView& View,
                                                          const FPostProcessMaterialInputs& Inputs)
{
	const FScreenPassTexture SceneColor =
	    FScreenPassTexture::CopyFromSlice(Graph, Inputs.GetInput(EPostProcessMaterialInput::SceneColor));
	// An override means that this is the last pass, and must write it.
	FScreenPassRenderTarget Output = Inputs.OverrideOutput;
	if (!Output.IsValid() && RenderThread->Draws(Glue::Layer::scene))
	{
		Output = FScreenPassRenderTarget::CreateFromInput(Graph, SceneColor, ERenderTargetLoadAction::ENoAction,
		                                                  TEXT("Stillframe.Output"));
	}
	if (RenderThread->PresentScene(Graph, SceneColor, Output))
	{
		return FScreenPassTexture(Output.Texture, Output.ViewRect);
	}
	return Inputs.ReturnUntouchedSceneColorForPostProcessing(Graph);
}

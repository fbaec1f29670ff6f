#pragma once

#include "ScreenPass.h"
#include "StillframeDevice.h"

class SWindow;

/** What the game thread knows of the screen, for the frames that follow one tick. */
struct FStillframeScreen
{
	/** Only ever compared. */
	const SWindow* Window = nullptr;
	stillframe::unreal::Geometry Viewport;
	stillframe::ColorSpace ColorSpace = stillframe::ColorSpace::srgb;
};

/** Owns a Renderer, and feeds it through render commands, which keeps it in step with the frames. No UObject is here.
 */
class FStillframeRenderThread : public TSharedFromThis<FStillframeRenderThread>
{
public:
	explicit FStillframeRenderThread(uint64 ReadBudget = 0);

	/** Game thread. Call Close before letting go, so that the Renderer ends on its own thread. */
	void Tick(stillframe::unreal::Packet Packet = {}, const FStillframeScreen& InScreen = {});
	void Read(UTextureRenderTarget2D& Target, std::shared_ptr<stillframe::unreal::ReadOrder> Order);
	void Preload(stillframe::Effect Effect);
	void Close();

	/** Render thread. */
	bool Concerns(stillframe::unreal::Layer Layer) const;
	bool Draws(stillframe::unreal::Layer Layer) const;
	bool IsByMaterial() const;
	/** Returns whether Output was filled. It is used only if Draws. */
	bool PresentScene(FRDGBuilder& Graph, const FScreenPassTexture& SceneColor, const FScreenPassRenderTarget& Output);
	void PresentWindow(FRDGBuilder& Graph, SWindow& Window, FRDGTexture* BackBuffer);

private:
	template <typename FunctionType> void InOwnGraph(FRHICommandListImmediate& Commands, FunctionType Function);

	FStillframeDevice Device;
	/** Null after Close. */
	TUniquePtr<stillframe::unreal::Renderer> Renderer;
	FStillframeScreen Screen;
};

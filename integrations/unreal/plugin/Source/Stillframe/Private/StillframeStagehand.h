#pragma once

#include "Engine/TextureRenderTarget2D.h"
#include "StillframeRenderThread.h"
#include "UObject/StrongObjectPtr.h"

class FStillframeInputBlocker;
class FStillframeViewExtension;
class UGameViewportClient;
class UStillframeSubsystem;
class UWorld;

/** Joins a Director to one game instance. Game thread only. */
class FStillframeStagehand final : public stillframe::unreal::Stagehand
{
public:
	explicit FStillframeStagehand(UStillframeSubsystem& InOwner);

	/** Cancels everything, unhooks, and waits for the render thread. It touches no UObject afterwards. */
	void Close();

	bool NeedsTick() const { return !bClosed && (bShowing || !Director.idle()); }
	void Tick();
	/** Brings the material and input blocking up to date, which must not wait for the next tick. */
	void Refresh();

	/** Target is reused if it fits, and otherwise replaced. It holds Color until the frame arrives. */
	stillframe::Result<std::shared_ptr<stillframe::unreal::CaptureOrder>>
	OrderFrame(stillframe::unreal::Layer Layer, stillframe::Size Resolution, stillframe::Color Color,
	           TStrongObjectPtr<UTextureRenderTarget2D>& Target) const;

	virtual void announce(stillframe::unreal::Event Event, float Value) override;
	virtual void report(const stillframe::Error& Error) override;
	virtual void open_level(const std::string& Level) override;
	virtual void start_sound(const stillframe::unreal::Props& Props, float Volume, float Pitch) override;
	virtual void stop_sound() override;
	virtual std::shared_ptr<stillframe::unreal::CaptureOrder>
	order_material_frame(const stillframe::unreal::Leg& Leg) override;

	const TSharedRef<FStillframeRenderThread> RenderThread;
	stillframe::unreal::Director Director;

private:
	UGameViewportClient* ViewportClient() const;
	FStillframeScreen DescribeScreen() const;
	stillframe::Size SizeOf(stillframe::unreal::Layer Layer) const;
	bool IsOurs(const UWorld* World) const;
	void BlockInput(bool bBlock);

	UStillframeSubsystem& Owner;
	TSharedPtr<FStillframeViewExtension> Extension;
	TSharedPtr<FStillframeInputBlocker> Blocker;
	/** Only one material is on screen at a time, and render commands keep their order, so one target serves all. */
	TStrongObjectPtr<UTextureRenderTarget2D> MaterialFrame;
	FDelegateHandle WindowHook;
	/** Whether the render thread's latest packet asks for anything. */
	bool bShowing = false;
	bool bClosed = false;
};

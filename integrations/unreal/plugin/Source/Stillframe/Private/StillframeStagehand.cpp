#include "StillframeStagehand.h"

#include "Components/AudioComponent.h"
#include "Engine/Engine.h"
#include "Engine/GameInstance.h"
#include "Engine/GameViewportClient.h"
#include "Engine/LocalPlayer.h"
#include "Engine/World.h"
#include "Framework/Application/SlateApplication.h"
#include "GameFramework/PlayerController.h"
#include "Kismet/GameplayStatics.h"
#include "Misc/App.h"
#include "RHI.h"
#include "Rendering/SlateRenderer.h"
#include "RenderingThread.h"
#include "SceneView.h"
#include "StillframeInputBlocker.h"
#include "StillframeProgramme.h"
#include "StillframeViewExtension.h"
#include "UObject/Package.h"
#include "UnrealClient.h"
#include "Widgets/SWindow.h"

using namespace Stillframe;

namespace
{
FSlateRenderer* FindSlateRenderer()
{
	return FSlateApplication::IsInitialized() ? FSlateApplication::Get().GetRenderer() : nullptr;
}
} // namespace

FStillframeStagehand::FStillframeStagehand(UStillframeSubsystem& InOwner)
    : RenderThread(MakeShared<FStillframeRenderThread>()), Director(*this), Owner(InOwner)
{
	Extension = FSceneViewExtensions::NewExtension<FStillframeViewExtension>(RenderThread);
	if (FSlateRenderer* Slate = FindSlateRenderer())
	{
		// The render thread may be broadcasting it.
		FlushRenderingCommands();
		WindowHook = Slate->OnAddBackBufferReadyToPresentPass().AddRaw(&RenderThread.Get(),
		                                                               &FStillframeRenderThread::PresentWindow);
	}
	const auto OnCleanup = [this](UWorld* World, bool, bool)
	{
		if (IsOurs(World))
		{
			Director.world_ends();
		}
	};
	const auto OnArrival = [this](UWorld* World)
	{
		if (IsOurs(World))
		{
			Director.travel_ends();
		}
	};
	FWorldDelegates::OnWorldCleanup.AddWeakLambda(&Owner, OnCleanup);
	FCoreUObjectDelegates::PostLoadMapWithWorld.AddWeakLambda(&Owner, OnArrival);
	GEngine->OnTravelFailure().AddWeakLambda(&Owner, [OnArrival](UWorld* World, ETravelFailure::Type, const FString&)
	{ OnArrival(World); });
}

void FStillframeStagehand::Close()
{
	Director.close();
	bClosed = true;
	bShowing = false;
	Refresh();
	MaterialFrame.Reset();
	FWorldDelegates::OnWorldCleanup.RemoveAll(&Owner);
	FCoreUObjectDelegates::PostLoadMapWithWorld.RemoveAll(&Owner);
	if (GEngine != nullptr)
	{
		GEngine->OnTravelFailure().RemoveAll(&Owner);
	}
	RenderThread->Close();
	FlushRenderingCommands();
	if (FSlateRenderer* Slate = FindSlateRenderer())
	{
		Slate->OnAddBackBufferReadyToPresentPass().Remove(WindowHook);
	}
	Extension.Reset();
}

/** Each PIE client hears of the others' worlds, and every game instance of streamed and preview worlds. */
bool FStillframeStagehand::IsOurs(const UWorld* World) const
{
	return World != nullptr && World == Owner.GetWorld();
}

UGameViewportClient* FStillframeStagehand::ViewportClient() const
{
	UGameViewportClient* Client = bClosed ? nullptr : Owner.GetGameInstance()->GetGameViewportClient();
	return Client != nullptr && Client->Viewport != nullptr ? Client : nullptr;
}

FStillframeScreen FStillframeStagehand::DescribeScreen() const
{
	FStillframeScreen Screen;
	UGameViewportClient* Client = ViewportClient();
	if (Client == nullptr)
	{
		return Screen;
	}
	Screen.ColorSpace = Glue::display_color_space(static_cast<int32>(Client->Viewport->GetDisplayOutputFormat()));
	const TSharedPtr<SViewport> Widget = Client->GetGameViewportWidget();
	if (Widget.IsValid() && FSlateApplication::IsInitialized())
	{
		Screen.Window = FSlateApplication::Get().FindWidgetWindow(Widget.ToSharedRef()).Get();
		const FVector2f Corner = Widget->GetPaintSpaceGeometry().GetAbsolutePosition();
		const FVector2f Extent = Widget->GetPaintSpaceGeometry().GetAbsoluteSize();
		Screen.Viewport = {Corner.X, Corner.Y, Extent.X, Extent.Y};
	}
	return Screen;
}

stillframe::Size FStillframeStagehand::SizeOf(Glue::Layer Layer) const
{
	const UGameViewportClient* Client = ViewportClient();
	if (Client == nullptr)
	{
		return {};
	}
	// Split screens and bars make a player's view smaller than the viewport.
	ULocalPlayer* Player = Owner.GetGameInstance()->GetFirstGamePlayer();
	FSceneViewProjectionData Projection;
	if (Layer == Glue::Layer::scene && Player != nullptr && Player->GetProjectionData(Client->Viewport, Projection))
	{
		return ToRect(Projection.GetConstrainedViewRect()).size();
	}
	return ToSize(Client->Viewport->GetSizeXY());
}

void FStillframeStagehand::Tick()
{
	const UWorld* World = Owner.GetWorld();
	// The tick's own delta is dilated, and 0 in a pause.
	const Glue::Packet Packet = Director.tick(FApp::GetDeltaTime(), World != nullptr && World->IsPaused());
	bShowing = !Packet.idle();
	if (FApp::CanEverRender())
	{
		RenderThread->Tick(Packet, DescribeScreen());
	}
	Refresh();
}

void FStillframeStagehand::Refresh()
{
	UMaterialInstanceDynamic* Material = nullptr;
	const Glue::MaterialState State = Director.material();
	if (State.props != nullptr)
	{
		Material = static_cast<const FStillframeProps*>(State.props)->Material.Get();
		Material->SetScalarParameterValue(ProgressParamName, State.progress);
		Material->SetScalarParameterValue(InvertParamName, State.inverted ? 1.0f : 0.0f);
	}
	const UGameViewportClient* Client = ViewportClient();
	if (Extension.IsValid())
	{
		Extension->Show(bShowing && Client != nullptr ? Client->Viewport : nullptr, Material);
	}
	BlockInput(Client != nullptr && Director.blocks_input());
}

void FStillframeStagehand::BlockInput(bool bBlock)
{
	if (bBlock == Blocker.IsValid() || !FSlateApplication::IsInitialized())
	{
		return;
	}
	if (!bBlock)
	{
		FSlateApplication::Get().UnregisterInputPreProcessor(Blocker);
		Blocker.Reset();
		return;
	}
	Blocker = MakeShared<FStillframeInputBlocker>(ViewportClient()->GetGameViewportWidget());
	FSlateApplication::Get().RegisterInputPreProcessor(Blocker, 0);
	// A key that is down already would go on moving the pawn.
	for (const ULocalPlayer* Player : Owner.GetGameInstance()->GetLocalPlayers())
	{
		if (Player != nullptr && Player->PlayerController)
		{
			Player->PlayerController->FlushPressedKeys();
		}
	}
}

stillframe::Result<std::shared_ptr<Glue::CaptureOrder>>
FStillframeStagehand::OrderFrame(Glue::Layer Layer, stillframe::Size Resolution, stillframe::Color Color,
                                 TStrongObjectPtr<UTextureRenderTarget2D>& Target) const
{
	const auto Size = Glue::capture_size_for(Resolution, SizeOf(Layer), GetMax2DTextureDimension());
	if (!Size.ok())
	{
		return Size.error();
	}
	auto Order = std::make_shared<Glue::CaptureOrder>();
	Order->layer = Layer;
	Order->size = *Size;
	Order->format = Glue::capture_format_for(DescribeScreen().ColorSpace);

	const FIntPoint Extent = ToPoint(*Size);
	const EPixelFormat Format = FStillframeDevice::ToPixelFormat(Order->format);
	// The target holds encoded values, so the colour stays encoded too.
	const FLinearColor ClearColor(Color.r, Color.g, Color.b, 1.0f);
	if (!Target.IsValid() || FIntPoint(Target->SizeX, Target->SizeY) != Extent || Target->GetFormat() != Format ||
	    Target->ClearColor != ClearColor)
	{
		Target.Reset(NewObject<UTextureRenderTarget2D>(GetTransientPackage()));
		Target->ClearColor = ClearColor;
		Target->AddressX = TA_Clamp;
		Target->AddressY = TA_Clamp;
		Target->InitCustomFormat(Size->width, Size->height, Format, true);
	}
	Target->UpdateResourceImmediate(true);
	Order->target = FStillframeTexture::OfTarget(*Target);
	return Order;
}

std::shared_ptr<Glue::CaptureOrder> FStillframeStagehand::order_material_frame(const Glue::Leg& Leg)
{
	const stillframe::Preset& Preset = Leg.step.preset;
	const auto Order = OrderFrame(Glue::Layer::scene, Preset.capture_size, Preset.color, MaterialFrame);
	if (Order.ok())
	{
		const FStillframeProps& Props = static_cast<const FStillframeProps&>(*Leg.props);
		Props.Material->SetTextureParameterValue(Props.CapturedFrameParamName, MaterialFrame.Get());
	}
	else if (Order.error().code() != stillframe::ErrorCode::empty)
	{
		report(Order.error());
	}
	return *Order;
}

void FStillframeStagehand::announce(Glue::Event Event, float Value)
{
	switch (Event)
	{
	case Glue::Event::started: Owner.OnTransitionStarted.Broadcast(); break;
	case Glue::Event::step_changed: Owner.OnSequenceStepChanged.Broadcast(static_cast<int32>(Value)); break;
	case Glue::Event::progress: Owner.OnTransitionProgressChanged.Broadcast(Value); break;
	case Glue::Event::threshold: Owner.OnProgressThresholdReached.Broadcast(Value); break;
	case Glue::Event::covered: Owner.OnTransitionCovered.Broadcast(); break;
	case Glue::Event::hold_started: Owner.OnTransitionHoldStarted.Broadcast(); break;
	case Glue::Event::completed: Owner.OnTransitionCompleted.Broadcast(); break;
	case Glue::Event::sequence_completed: Owner.OnSequenceCompleted.Broadcast(); break;
	case Glue::Event::cancelled: Owner.OnTransitionCancelled.Broadcast(); break;
	}
}

void FStillframeStagehand::report(const stillframe::Error& Error)
{
	Warn(Error);
}

void FStillframeStagehand::open_level(const std::string& Level)
{
	UGameplayStatics::OpenLevel(Owner.GetGameInstance(), FName(UTF8_TO_TCHAR(Level.c_str())));
}

void FStillframeStagehand::start_sound(const Glue::Props& Props, float Volume, float Pitch)
{
	constexpr bool bPersistAcrossLevels = true;
	Owner.PlayingSound =
	    UGameplayStatics::SpawnSound2D(Owner.GetGameInstance(), static_cast<const FStillframeProps&>(Props).Sound.Get(),
	                                   Volume, Pitch, 0.0f, nullptr, bPersistAcrossLevels);
}

void FStillframeStagehand::stop_sound()
{
	if (UAudioComponent* Playing = Owner.PlayingSound.Get(); IsValid(Playing))
	{
		Playing->Stop();
	}
	Owner.PlayingSound = nullptr;
}

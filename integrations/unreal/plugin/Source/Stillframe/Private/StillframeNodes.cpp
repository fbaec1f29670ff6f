#include "StillframeNodes.h"

#include "Engine/GameInstance.h"
#include "Engine/TextureRenderTarget2D.h"

UStillframePlayAction* UStillframePlayAction::Make(UObject* WorldContextObject, EStillframeRunKind Kind)
{
	UStillframePlayAction* Action = NewObject<UStillframePlayAction>();
	Action->Run.Kind = Kind;
	Action->Subsystem = UStillframeSubsystem::Get(WorldContextObject);
	if (Action->Subsystem.IsValid())
	{
		Action->RegisterWithGameInstance(Action->Subsystem->GetGameInstance());
	}
	return Action;
}

UStillframePlayAction* UStillframePlayAction::PlayTransitionAndWait(UObject* WorldContextObject,
                                                                    UStillframePreset* Preset,
                                                                    FStillframeParameters OverrideParams,
                                                                    EStillframeMode Mode, float PlaySpeed, bool bInvert,
                                                                    bool bHoldAtMax)
{
	UStillframePlayAction* Action =
	    PlayRandomTransitionAndWait(WorldContextObject, {Preset}, Mode, PlaySpeed, bInvert, bHoldAtMax);
	Action->Run.Kind = EStillframeRunKind::Single;
	Action->Run.OverrideParams = MoveTemp(OverrideParams);
	return Action;
}

UStillframePlayAction* UStillframePlayAction::PlayRandomTransitionAndWait(UObject* WorldContextObject,
                                                                          const TArray<UStillframePreset*>& Presets,
                                                                          EStillframeMode Mode, float PlaySpeed,
                                                                          bool bInvert, bool bHoldAtMax)
{
	UStillframePlayAction* Action = Make(WorldContextObject, EStillframeRunKind::Random);
	for (UStillframePreset* Preset : Presets)
	{
		Action->Run.Presets.Add(Preset);
	}
	Action->Run.Mode = Mode;
	Action->Run.PlaySpeed = PlaySpeed;
	Action->Run.bInvert = bInvert;
	Action->Run.bHoldAtMax = bHoldAtMax;
	return Action;
}

UStillframePlayAction* UStillframePlayAction::PlaySequenceAndWait(UObject* WorldContextObject,
                                                                  UStillframeSequence* Sequence)
{
	UStillframePlayAction* Action = Make(WorldContextObject, EStillframeRunKind::Sequence);
	Action->Run.Sequence = Sequence;
	return Action;
}

UStillframePlayAction* UStillframePlayAction::OpenLevelWithTransitionAndWait(UObject* WorldContextObject,
                                                                             FName LevelName, UStillframePreset* Preset,
                                                                             float Duration)
{
	UStillframePlayAction* Action = Make(WorldContextObject, EStillframeRunKind::Level);
	Action->Run.LevelName = LevelName;
	Action->Run.Presets.Add(Preset);
	Action->Run.Duration = Duration;
	return Action;
}

void UStillframePlayAction::Activate()
{
	if (!Subsystem.IsValid())
	{
		Fire(EStillframePin::Cancelled);
		return;
	}
	const TWeakObjectPtr<UStillframePlayAction> Weak(this);
	const auto OnPin = [Weak](EStillframePin Pin)
	{
		if (Weak.IsValid())
		{
			Weak->Fire(Pin);
		}
	};
	Ticket = Subsystem->Play(Run, OnPin);
}

void UStillframePlayAction::Fire(EStillframePin Pin)
{
	if (Pin == EStillframePin::Covered)
	{
		Covered.Broadcast();
		return;
	}
	// Destroying an action cancels it, which must not stop a level's reveal.
	Ticket = 0;
	(Pin == EStillframePin::Completed ? Completed : Cancelled).Broadcast();
	SetReadyToDestroy();
}

void UStillframePlayAction::Cancel()
{
	if (Ticket != 0 && Subsystem.IsValid())
	{
		// The action stays registered, so that its Cancelled pin fires.
		Subsystem->Cancel(Ticket);
		return;
	}
	Super::Cancel();
}

UStillframeCaptureAction* UStillframeCaptureAction::CaptureFrameAndWait(UObject* WorldContextObject,
                                                                        FIntPoint Resolution, bool bIncludeUI)
{
	UStillframeCaptureAction* Action = NewObject<UStillframeCaptureAction>();
	Action->WantedResolution = Resolution;
	Action->bWantsUI = bIncludeUI;
	Action->Subsystem = UStillframeSubsystem::Get(WorldContextObject);
	if (Action->Subsystem.IsValid())
	{
		Action->RegisterWithGameInstance(Action->Subsystem->GetGameInstance());
	}
	return Action;
}

void UStillframeCaptureAction::Activate()
{
	if (!Subsystem.IsValid())
	{
		Fire(nullptr);
		return;
	}
	const TWeakObjectPtr<UStillframeCaptureAction> Weak(this);
	const auto OnDone = [Weak](UTextureRenderTarget2D* RenderTarget)
	{
		if (Weak.IsValid())
		{
			Weak->Fire(RenderTarget);
		}
	};
	Ticket = Subsystem->CaptureFrame(WantedResolution, bWantsUI, OnDone);
}

void UStillframeCaptureAction::Fire(UTextureRenderTarget2D* RenderTarget)
{
	Ticket = 0;
	(RenderTarget != nullptr ? Completed : Cancelled).Broadcast(RenderTarget);
	SetReadyToDestroy();
}

void UStillframeCaptureAction::Cancel()
{
	if (Ticket != 0 && Subsystem.IsValid())
	{
		Subsystem->Cancel(Ticket);
		return;
	}
	Super::Cancel();
}

namespace
{
void QuickFade(const UObject* WorldContextObject, float Duration, bool bCoverUI, EStillframeMode Mode)
{
	if (UStillframeSubsystem* Subsystem = UStillframeSubsystem::Get(WorldContextObject))
	{
		// A preset's defaults are a fade to black.
		UStillframePreset* Preset = NewObject<UStillframePreset>();
		Preset->DefaultDuration = Duration;
		Preset->bCoverUI = bCoverUI;
		Subsystem->StartTransition(Preset, FStillframeParameters(), Mode);
	}
}
} // namespace

void UStillframeLibrary::QuickFadeToBlack(const UObject* WorldContextObject, float Duration, bool bCoverUI)
{
	QuickFade(WorldContextObject, Duration, bCoverUI, EStillframeMode::Forward);
}

void UStillframeLibrary::QuickFadeFromBlack(const UObject* WorldContextObject, float Duration, bool bCoverUI)
{
	QuickFade(WorldContextObject, Duration, bCoverUI, EStillframeMode::Reverse);
}

#include "StillframeSubsystem.h"

#include "Engine/AssetManager.h"
#include "Engine/Engine.h"
#include "Engine/GameInstance.h"
#include "Engine/StreamableManager.h"
#include "Engine/World.h"
#include "Misc/App.h"
#include "Stats/Stats.h"
#include "StillframeProgramme.h"
#include "StillframeStagehand.h"

using namespace Stillframe;

UStillframeSubsystem* UStillframeSubsystem::Get(const UObject* WorldContextObject)
{
	const UWorld* World = GEngine->GetWorldFromContextObject(WorldContextObject, EGetWorldErrorMode::LogAndReturnNull);
	const UGameInstance* Game = World != nullptr ? World->GetGameInstance() : nullptr;
	return Game != nullptr ? Game->GetSubsystem<UStillframeSubsystem>() : nullptr;
}

void UStillframeSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	Stagehand = MakeShared<FStillframeStagehand>(*this);
}

void UStillframeSubsystem::Deinitialize()
{
	Stagehand->Close();
	Super::Deinitialize();
}

bool UStillframeSubsystem::IsTickable() const
{
	return Stagehand.IsValid() && Stagehand->NeedsTick();
}

void UStillframeSubsystem::Tick(float DeltaTime)
{
	Stagehand->Tick();
}

TStatId UStillframeSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UStillframeSubsystem, STATGROUP_Tickables);
}

uint64 UStillframeSubsystem::Play(const FStillframeRun& Run, TFunction<void(EStillframePin)> OnPin)
{
	// Shared, so that the library's callback holds nothing but a pointer.
	const auto Shared = std::make_shared<TFunction<void(EStillframePin)>>(MoveTemp(OnPin));
	const auto Waiter = [Shared](Glue::Pin Pin)
	{
		if (*Shared)
		{
			(*Shared)(Pin == Glue::Pin::covered     ? EStillframePin::Covered
			          : Pin == Glue::Pin::completed ? EStillframePin::Completed
			                                        : EStillframePin::Cancelled);
		}
	};
	const uint64 Ticket = Stagehand->Director.play(MakeProgramme(Run), Waiter);
	Stagehand->Refresh();
	return Ticket;
}

uint64 UStillframeSubsystem::CaptureFrame(FIntPoint Resolution, bool bIncludeUI,
                                          TFunction<void(UTextureRenderTarget2D*)> OnDone)
{
	const auto Shared = std::make_shared<TFunction<void(UTextureRenderTarget2D*)>>(MoveTemp(OnDone));
	const auto Target = std::make_shared<TStrongObjectPtr<UTextureRenderTarget2D>>();
	const auto Waiter = [Shared, Target](Glue::Pin Pin)
	{
		if (*Shared)
		{
			(*Shared)(Pin == Glue::Pin::completed ? Target->Get() : nullptr);
		}
	};
	const Glue::Layer Layer = bIncludeUI ? Glue::Layer::ui : Glue::Layer::scene;
	return Stagehand->Director.capture(Stagehand->OrderFrame(Layer, ToSize(Resolution), {}, *Target), Waiter);
}

void UStillframeSubsystem::Cancel(uint64 Ticket)
{
	Stagehand->Director.cancel(Ticket);
}

void UStillframeSubsystem::StartTransition(UStillframePreset* Preset, FStillframeParameters OverrideParams,
                                           EStillframeMode Mode, float PlaySpeed, bool bInvert, bool bHoldAtMax)
{
	FStillframeRun Run;
	Run.Presets.Add(Preset);
	Run.OverrideParams = MoveTemp(OverrideParams);
	Run.Mode = Mode;
	Run.PlaySpeed = PlaySpeed;
	Run.bInvert = bInvert;
	Run.bHoldAtMax = bHoldAtMax;
	Play(Run);
}

void UStillframeSubsystem::PlaySequence(UStillframeSequence* Sequence)
{
	FStillframeRun Run;
	Run.Kind = EStillframeRunKind::Sequence;
	Run.Sequence = Sequence;
	Play(Run);
}

void UStillframeSubsystem::OpenLevelWithTransition(FName LevelName, UStillframePreset* Preset, float Duration)
{
	FStillframeRun Run;
	Run.Kind = EStillframeRunKind::Level;
	Run.LevelName = LevelName;
	Run.Presets.Add(Preset);
	Run.Duration = Duration;
	Play(Run);
}

void UStillframeSubsystem::StopTransition()
{
	Stagehand->Director.stop();
	Stagehand->Refresh();
}

void UStillframeSubsystem::ForceClear()
{
	Stagehand->Director.force_clear();
	Stagehand->Refresh();
}

void UStillframeSubsystem::ReverseTransition()
{
	Stagehand->Director.reverse();
}

void UStillframeSubsystem::ReleaseHold()
{
	Stagehand->Director.release_hold();
}

void UStillframeSubsystem::SetPlaySpeed(float PlaySpeed)
{
	Stagehand->Director.set_speed(PlaySpeed);
}

void UStillframeSubsystem::AddProgressThreshold(float Threshold)
{
	Stagehand->Director.add_threshold(Threshold);
}

void UStillframeSubsystem::ClearProgressThresholds()
{
	Stagehand->Director.clear_thresholds();
}

void UStillframeSubsystem::PreloadTransitionPresets(const TArray<UStillframePreset*>& Presets)
{
	for (UStillframePreset* Preset : Presets)
	{
		FStillframeSequenceEntry Entry;
		Entry.Preset = Preset;
		const stillframe::Result<Glue::Leg> Leg = MakeLeg(Entry);
		if (!Leg.ok())
		{
			Warn(Leg.error());
			continue;
		}
		PreloadedPresets.Add(Entry.Preset);
		if (FApp::CanEverRender())
		{
			Stagehand->RenderThread->Preload(Leg->step.preset.effect);
		}
	}
}

void UStillframeSubsystem::AsyncLoadTransitionPresets(const TArray<TSoftObjectPtr<UStillframePreset>>& SoftPresets,
                                                      FStillframeLoaded OnComplete)
{
	TArray<FSoftObjectPath> Paths;
	for (const TSoftObjectPtr<UStillframePreset>& Soft : SoftPresets)
	{
		if (!Soft.IsNull())
		{
			Paths.AddUnique(Soft.ToSoftObjectPath());
		}
	}
	const auto OnLoaded = [this, SoftPresets, OnComplete]
	{
		TArray<UStillframePreset*> Presets;
		for (const TSoftObjectPtr<UStillframePreset>& Soft : SoftPresets)
		{
			Presets.Add(Soft.Get());
		}
		PreloadTransitionPresets(Presets);
		OnComplete.ExecuteIfBound();
	};
	if (Paths.IsEmpty())
	{
		OnLoaded();
		return;
	}
	UAssetManager::GetStreamableManager().RequestAsyncLoad(MoveTemp(Paths),
	                                                       FStreamableDelegate::CreateWeakLambda(this, OnLoaded));
}

bool UStillframeSubsystem::IsTransitionPlaying() const
{
	return Stagehand->Director.playing();
}

bool UStillframeSubsystem::IsHolding() const
{
	return Stagehand->Director.holding();
}

float UStillframeSubsystem::GetCurrentProgress() const
{
	return Stagehand->Director.progress();
}

int32 UStillframeSubsystem::GetCurrentSequenceStep() const
{
	return Stagehand->Director.sequence_step();
}

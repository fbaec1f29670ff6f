#pragma once

#include "CoreMinimal.h"
#include "StillframePreset.h"
#include "Subsystems/GameInstanceSubsystem.h"
#include "Tickable.h"

#include "StillframeSubsystem.generated.h"

class FStillframeStagehand;
class UAudioComponent;
class UTextureRenderTarget2D;

UENUM()
enum class EStillframeRunKind : uint8
{
	Single,
	/** One of Presets, but not the same place in the list twice running. */
	Random,
	Sequence,
	/** Covers the screen, opens LevelName, and reveals it. Without a preset it fades through black. */
	Level
};

/** What to play. */
USTRUCT()
struct STILLFRAME_API FStillframeRun
{
	GENERATED_BODY()

	UPROPERTY()
	EStillframeRunKind Kind = EStillframeRunKind::Single;

	UPROPERTY()
	TArray<TObjectPtr<UStillframePreset>> Presets;

	UPROPERTY()
	TObjectPtr<UStillframeSequence> Sequence;

	UPROPERTY()
	FName LevelName;

	UPROPERTY()
	EStillframeMode Mode = EStillframeMode::Forward;

	UPROPERTY()
	bool bInvert = false;

	/** Stops at the first covered picture, until ReleaseHold. */
	UPROPERTY()
	bool bHoldAtMax = false;

	UPROPERTY()
	float PlaySpeed = 1.0f;

	/** 0 keeps the preset's. */
	UPROPERTY()
	float Duration = 0.0f;

	UPROPERTY()
	FStillframeParameters OverrideParams;
};

/** A run gets Completed or Cancelled exactly once, and Covered at most once before that. */
enum class EStillframePin : uint8
{
	Covered,
	Completed,
	Cancelled
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FStillframeEvent);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FStillframeProgressEvent, float, Progress);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FStillframeStepEvent, int32, StepIndex);
DECLARE_DYNAMIC_DELEGATE(FStillframeLoaded);

/**
 * Plays one transition at a time over the primary player's view. Game thread only, and no call blocks.
 * Events and callbacks fire in its tick or as it shuts down, and may call anything here.
 */
UCLASS()
class STILLFRAME_API UStillframeSubsystem : public UGameInstanceSubsystem, public FTickableGameObject
{
	GENERATED_BODY()

public:
	/** Null if the object has no game instance. */
	static UStillframeSubsystem* Get(const UObject* WorldContextObject);

	/** Replaces what is playing, and returns a ticket for Cancel. A run that is refused is logged and cancelled. */
	uint64 Play(const FStillframeRun& Run, TFunction<void(EStillframePin)> OnPin = nullptr);

	/** Gives the next frame in a new render target, which the caller must keep referenced; or null if cancelled. */
	uint64 CaptureFrame(FIntPoint Resolution, bool bIncludeUI, TFunction<void(UTextureRenderTarget2D*)> OnDone);

	/** Does nothing if that run or capture has ended. */
	void Cancel(uint64 Ticket);

	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void StartTransition(UStillframePreset* Preset, FStillframeParameters OverrideParams,
	                     EStillframeMode Mode = EStillframeMode::Forward, float PlaySpeed = 1.0f, bool bInvert = false,
	                     bool bHoldAtMax = false);

	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void PlaySequence(UStillframeSequence* Sequence);

	/** A Duration of 0 keeps the preset's. Each half takes that long. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void OpenLevelWithTransition(FName LevelName, UStillframePreset* Preset, float Duration = 0.0f);

	/** Cancels the run or sequence that is playing. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void StopTransition();

	/** Stops, cancels captures, and removes the picture that a finished run left on screen. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void ForceClear();

	/** Turns the run round from where it is, also out of a hold. It completes back at its start. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void ReverseTransition();

	/** Ends a hold. Before the hold, it cancels it. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void ReleaseHold();

	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void SetPlaySpeed(float PlaySpeed = 1.0f);

	/** Applies from the next run on, until it is cleared. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void AddProgressThreshold(float Threshold);

	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void ClearProgressThresholds();

	/** Keeps the presets loaded, and has the pipelines of their built-in effects made now. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void PreloadTransitionPresets(const TArray<UStillframePreset*>& Presets);

	/** Loads them first. With nothing to load, OnComplete fires inside this call. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void AsyncLoadTransitionPresets(const TArray<TSoftObjectPtr<UStillframePreset>>& SoftPresets,
	                                FStillframeLoaded OnComplete);

	UFUNCTION(BlueprintPure, Category = "Stillframe")
	bool IsTransitionPlaying() const;

	UFUNCTION(BlueprintPure, Category = "Stillframe")
	bool IsHolding() const;

	/** Eased, from 0 to 1. */
	UFUNCTION(BlueprintPure, Category = "Stillframe")
	float GetCurrentProgress() const;

	/** -1 unless a sequence is playing. */
	UFUNCTION(BlueprintPure, Category = "Stillframe")
	int32 GetCurrentSequenceStep() const;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnTransitionStarted;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeProgressEvent OnTransitionProgressChanged;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeProgressEvent OnProgressThresholdReached;

	/** The picture no longer depends on the live scene, which may now be swapped unseen. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnTransitionCovered;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnTransitionHoldStarted;

	/** Each run that was accepted gets either this or OnTransitionCancelled. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnTransitionCompleted;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnTransitionCancelled;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeStepEvent OnSequenceStepChanged;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent OnSequenceCompleted;

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	/** Cancels everything, and waits for the render thread. */
	virtual void Deinitialize() override;

	virtual void Tick(float DeltaTime) override;
	virtual bool IsTickable() const override;
	virtual bool IsTickableWhenPaused() const override { return true; }
	virtual UWorld* GetTickableGameObjectWorld() const override { return GetWorld(); }
	virtual TStatId GetStatId() const override;

private:
	friend class FStillframeStagehand;

	/** Null before Initialize. After Deinitialize it refuses everything. */
	TSharedPtr<FStillframeStagehand> Stagehand;

	UPROPERTY(Transient)
	TSet<TObjectPtr<UStillframePreset>> PreloadedPresets;

	/** No actor owns it, so without this it would be collected at a level change, and could not be stopped. */
	UPROPERTY(Transient)
	TObjectPtr<UAudioComponent> PlayingSound;
};

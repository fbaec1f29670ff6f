// Blueprint nodes. Game thread only, and none blocks.
#pragma once

#include "CoreMinimal.h"
#include "Engine/CancellableAsyncAction.h"
#include "Kismet/BlueprintFunctionLibrary.h"
#include "StillframeSubsystem.h"

#include "StillframeNodes.generated.h"

class UTextureRenderTarget2D;

/** Waits for a run. It ends on Completed or on Cancelled, exactly once. */
UCLASS()
class STILLFRAME_API UStillframePlayAction : public UCancellableAsyncAction
{
	GENERATED_BODY()

public:
	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UStillframePlayAction* PlayTransitionAndWait(UObject* WorldContextObject, UStillframePreset* Preset,
	                                                    FStillframeParameters OverrideParams,
	                                                    EStillframeMode Mode = EStillframeMode::Forward,
	                                                    float PlaySpeed = 1.0f, bool bInvert = false,
	                                                    bool bHoldAtMax = false);

	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UStillframePlayAction* PlayRandomTransitionAndWait(UObject* WorldContextObject,
	                                                          const TArray<UStillframePreset*>& Presets,
	                                                          EStillframeMode Mode = EStillframeMode::Forward,
	                                                          float PlaySpeed = 1.0f, bool bInvert = false,
	                                                          bool bHoldAtMax = false);

	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UStillframePlayAction* PlaySequenceAndWait(UObject* WorldContextObject, UStillframeSequence* Sequence);

	/** Completes as the travel starts, since most callers go with their level. The reveal follows by itself. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UStillframePlayAction* OpenLevelWithTransitionAndWait(UObject* WorldContextObject, FName LevelName,
	                                                             UStillframePreset* Preset, float Duration = 0.0f);

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent Completed;

	/** It was refused, stopped or replaced, or it failed. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent Cancelled;

	/** The scene may now be swapped unseen. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeEvent Covered;

	virtual void Activate() override;
	virtual void Cancel() override;

private:
	static UStillframePlayAction* Make(UObject* WorldContextObject, EStillframeRunKind Kind);
	void Fire(EStillframePin Pin);

	UPROPERTY()
	FStillframeRun Run;

	TWeakObjectPtr<UStillframeSubsystem> Subsystem;
	/** 0 unless it is waiting. */
	uint64 Ticket = 0;
};

DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FStillframeCaptureEvent, UTextureRenderTarget2D*, RenderTarget);

/** Waits for a frame. It ends on Completed or on Cancelled, exactly once. */
UCLASS()
class STILLFRAME_API UStillframeCaptureAction : public UCancellableAsyncAction
{
	GENERATED_BODY()

public:
	/**
	 * Gives a new render target with the display-encoded frame. Store it in a variable to keep it.
	 * A Resolution of 0,0 follows the viewport.
	 */
	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UStillframeCaptureAction* CaptureFrameAndWait(UObject* WorldContextObject, FIntPoint Resolution,
	                                                     bool bIncludeUI = false);

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeCaptureEvent Completed;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeCaptureEvent Cancelled;

	virtual void Activate() override;
	virtual void Cancel() override;

private:
	void Fire(UTextureRenderTarget2D* RenderTarget);

	TWeakObjectPtr<UStillframeSubsystem> Subsystem;
	FIntPoint WantedResolution = FIntPoint(0, 0);
	bool bWantsUI = false;
	/** 0 unless it is waiting. */
	uint64 Ticket = 0;
};

UCLASS()
class STILLFRAME_API UStillframeLibrary : public UBlueprintFunctionLibrary
{
	GENERATED_BODY()

public:
	/** The screen stays black until the next transition, or ForceClear. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe", meta = (WorldContext = "WorldContextObject"))
	static void QuickFadeToBlack(const UObject* WorldContextObject, float Duration = 0.5f, bool bCoverUI = false);

	UFUNCTION(BlueprintCallable, Category = "Stillframe", meta = (WorldContext = "WorldContextObject"))
	static void QuickFadeFromBlack(const UObject* WorldContextObject, float Duration = 0.5f, bool bCoverUI = false);
};

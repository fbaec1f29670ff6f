#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"

#include "StillframePreset.generated.h"

class UCurveFloat;
class UMaterialInterface;
class USoundBase;
class UTexture;

UENUM(BlueprintType)
enum class EStillframeMode : uint8
{
	/** Progress runs from 0 to 1. */
	Forward,
	/** Progress runs from 1 to 0. */
	Reverse
};

// In the order of stillframe::Ease.
// clang-format off
/** Shapes progress over time. */
UENUM(BlueprintType)
enum class EStillframeEasing : uint8
{
	Linear,
	InSine, OutSine, InOutSine,
	InQuad, OutQuad, InOutQuad,
	InCubic, OutCubic, InOutCubic,
	InQuart, OutQuart, InOutQuart,
	InQuint, OutQuint, InOutQuint,
	InExpo, OutExpo, InOutExpo,
	InCirc, OutCirc, InOutCirc,
	InBack, OutBack, InOutBack,
	InElastic, OutElastic, InOutElastic,
	InBounce, OutBounce, InOutBounce,
	Custom
};
// clang-format on

/** Values for the parameters of a material or of a built-in effect. */
USTRUCT(BlueprintType)
struct STILLFRAME_API FStillframeParameters
{
	GENERATED_BODY()

	/** Also for a built-in effect's whole numbers and flags. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	TMap<FName, float> ScalarParams;

	/** A built-in effect takes as many of the four numbers as it needs, as they are. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	TMap<FName, FLinearColor> VectorParams;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	TMap<FName, TObjectPtr<UTexture>> TextureParams;
};

/** A transition. A run takes a copy of it, so later changes affect only later runs. */
UCLASS(BlueprintType)
class STILLFRAME_API UStillframePreset : public UDataAsset
{
	GENERATED_BODY()

public:
	/** A built-in effect. Used unless there is a TransitionMaterial. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Look", meta = (GetOptions = "GetEffectNames"))
	FName Effect = TEXT("fade");

	/** A post-process material, placed after tonemapping. It is given the scalars Progress and Invert. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Look")
	TObjectPtr<UMaterialInterface> TransitionMaterial;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Look")
	FStillframeParameters Parameters;

	/** What a transition without a capture ends on. It also stands in for a frame that could not be captured. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Look", meta = (HideAlphaChannel))
	FColor Color = FColor::Black;

	/** Captures and covers the whole game viewport, UMG included. For built-in effects only. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Look")
	bool bCoverUI = false;

	/** Freezes the frame, and goes from it to the live scene. Otherwise it goes from the live scene to Color. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Capture")
	bool bCaptureFrameOnStart = false;

	/** The material's texture parameter that receives the frame. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Capture", meta = (EditCondition = "bCaptureFrameOnStart"))
	FName CapturedFrameParamName = TEXT("CapturedFrame");

	/** 0,0 follows the viewport. With one side 0, that side keeps the proportions. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Capture", meta = (EditCondition = "bCaptureFrameOnStart"))
	FIntPoint CaptureResolution = FIntPoint(0, 0);

	/** In seconds of real time. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Timing", meta = (ClampMin = "0.0"))
	float DefaultDuration = 1.0f;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Timing")
	EStillframeEasing EasingType = EStillframeEasing::Linear;

	/** For the Custom easing: progress over the times 0 to 1. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Timing")
	TObjectPtr<UCurveFloat> ProgressCurve;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Timing")
	bool bTickWhenPaused = true;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Timing")
	bool bAutoBlockInput = true;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Audio")
	TObjectPtr<USoundBase> TransitionSound;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Audio", meta = (ClampMin = "0.0"))
	float SoundVolume = 1.0f;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Audio", meta = (ClampMin = "0.01"))
	float SoundPitch = 1.0f;

	UFUNCTION()
	TArray<FString> GetEffectNames() const;

#if WITH_EDITOR
	virtual EDataValidationResult IsDataValid(class FDataValidationContext& Context) const override;
#endif
};

USTRUCT(BlueprintType)
struct STILLFRAME_API FStillframeSequenceEntry
{
	GENERATED_BODY()

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	TObjectPtr<UStillframePreset> Preset;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	EStillframeMode Mode = EStillframeMode::Forward;

	/** Swaps the two ends. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	bool bInvert = false;

	/** 0 keeps the preset's. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe", meta = (ClampMin = "0.0"))
	float DurationOverride = 0.0f;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	FStillframeParameters OverrideParams;

	/** Seconds for which its last picture stays. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe", meta = (ClampMin = "0.0"))
	float DelayAfter = 0.0f;
};

/** Transitions that are played one after another, as one run. */
UCLASS(BlueprintType)
class STILLFRAME_API UStillframeSequence : public UDataAsset
{
	GENERATED_BODY()

public:
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	TArray<FStillframeSequenceEntry> Entries;

	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	bool bLoop = false;

	/** How many more times it is played. 0 is for ever. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe",
	          meta = (EditCondition = "bLoop", ClampMin = "0"))
	int32 LoopCount = 0;

#if WITH_EDITOR
	virtual EDataValidationResult IsDataValid(class FDataValidationContext& Context) const override;
#endif
};

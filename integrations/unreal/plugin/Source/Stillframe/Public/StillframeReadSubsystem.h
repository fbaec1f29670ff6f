#pragma once

#include "Containers/Ticker.h"
#include "CoreMinimal.h"
#include "Subsystems/EngineSubsystem.h"

#include "StillframeReadSubsystem.generated.h"

class FStillframeRenderThread;
class UTextureRenderTarget2D;
struct FStillframePendingRead;

/** Float RGB targets count as linear light, and 8-, 10- and 16-bit ones as display-encoded. */
USTRUCT(BlueprintType)
struct STILLFRAME_API FStillframeReadOptions
{
	GENERATED_BODY()

	/** Gives unclipped FLinearColors in linear light. Otherwise it gives FColors in sRGB. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	bool bLinearColors = false;

	/** Applies no curve: for targets that hold data, or encoded values in a float format. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	bool bAsStored = false;

	/** Gives an alpha of 1. That of a scene capture is rarely opacity. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Stillframe")
	bool bOpaque = false;
};

enum class EStillframeReadOutcome : uint8
{
	Done,
	Cancelled,
	Failed
};

struct FStillframeReadResult
{
	EStillframeReadOutcome Outcome = EStillframeReadOutcome::Failed;
	/** After Failed. */
	FString Error;
	/** After Done, one of these has the rows, from the top and without padding. */
	TArray<FColor> Pixels;
	TArray<FLinearColor> LinearPixels;
	int32 Width = 0;
	int32 Height = 0;
};

/** Reads render targets, whatever becomes of worlds meanwhile. Game thread only, and no call blocks. */
UCLASS()
class STILLFRAME_API UStillframeReadSubsystem : public UEngineSubsystem
{
	GENERATED_BODY()

public:
	/** Null before the engine has started, and after it has stopped. */
	static UStillframeReadSubsystem* Get();

	/**
	 * Snapshots Target as the render commands so far leave it. It may then be drawn to, resized or collected at once.
	 * OnDone fires exactly once, in a later tick or at shutdown, and may move the pixels away. Returns a ticket.
	 */
	uint64 Read(UTextureRenderTarget2D* Target, const FStillframeReadOptions& Options,
	            TUniqueFunction<void(FStillframeReadResult&)> OnDone);

	/** Does nothing if the pixels have arrived. */
	void Cancel(uint64 Ticket);

	/** The share of its bytes that have arrived, or 0 if it has ended. */
	float GetProgress(uint64 Ticket) const;

	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	/** Cancels all reads, and waits for the render thread. */
	virtual void Deinitialize() override;

private:
	bool Tick(float DeltaTime);
	void Deliver();
	void CloseRenderThread();

	FTSTicker::FDelegateHandle Ticker;
	TSharedPtr<FStillframeRenderThread> RenderThread;
	TMap<uint64, TSharedPtr<FStillframePendingRead>> Pending;
	uint64 Tickets = 0;
	float IdleSeconds = 0.0f;
	bool bClosed = false;
};

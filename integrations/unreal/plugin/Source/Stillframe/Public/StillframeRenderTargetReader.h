// Reading and saving render targets from Blueprints. Game thread only, and no call blocks.
#pragma once

#include "CoreMinimal.h"
#include "Kismet/BlueprintAsyncActionBase.h"
#include "StillframeReadSubsystem.h"

#include "StillframeRenderTargetReader.generated.h"

class UTextureRenderTarget2D;

DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FStillframePixelsEvent, const TArray<FColor>&, Pixels, int32, Width,
                                               int32, Height);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_ThreeParams(FStillframeLinearPixelsEvent, const TArray<FLinearColor>&, Pixels, int32,
                                               Width, int32, Height);
DECLARE_DYNAMIC_MULTICAST_DELEGATE_OneParam(FStillframeMessageEvent, const FString&, Message);
DECLARE_DYNAMIC_MULTICAST_DELEGATE(FStillframeReadCancelledEvent);

/** Each read that starts ends with exactly one of the four events. The reader stays alive until then. */
UCLASS(BlueprintType)
class STILLFRAME_API UStillframeRenderTargetReader : public UObject
{
	GENERATED_BODY()

public:
	/** The world context names the reader in the log. A read outlives that world. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe",
	          meta = (DisplayName = "Create Render Target Reader", WorldContext = "WorldContextObject"))
	static UStillframeRenderTargetReader* Create(const UObject* WorldContextObject, UTextureRenderTarget2D* Target);

	/** Snapshots the target, which may be drawn to again at once. Returns false, with no event, during a read. */
	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	bool StartRead();

	UFUNCTION(BlueprintCallable, Category = "Stillframe")
	void Cancel();

	UFUNCTION(BlueprintPure, Category = "Stillframe")
	bool IsReading() const { return Ticket != 0; }

	UFUNCTION(BlueprintPure, Category = "Stillframe")
	float GetProgress() const;

	UPROPERTY(BlueprintReadWrite, Category = "Stillframe")
	FStillframeReadOptions Options;

	/** Rows run from the top. An event copies the pixels; UStillframeReadSubsystem::Read does not. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframePixelsEvent OnPixelsReady;

	/** In place of OnPixelsReady, with Options.bLinearColors. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeLinearPixelsEvent OnLinearPixelsReady;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeMessageEvent OnReadFailed;

	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeReadCancelledEvent OnReadCancelled;

private:
	void Finish(const FStillframeReadResult& Result);

	UPROPERTY()
	TObjectPtr<UTextureRenderTarget2D> Source;

	FString CreatorName;
	uint64 Ticket = 0;
};

/** Waits for a file. It ends on Saved or on Failed, exactly once. */
UCLASS()
class STILLFRAME_API UStillframeSaveAction : public UBlueprintAsyncActionBase
{
	GENERATED_BODY()

public:
	/**
	 * Writes a .png, .jpg or .jpeg file on a worker thread. It appears whole or not at all, and replaces any of that
	 * name. A relative path starts in the project's Saved folder.
	 */
	UFUNCTION(BlueprintCallable, Category = "Stillframe", meta = (BlueprintInternalUseOnly = "true"))
	static UStillframeSaveAction* SaveRenderTargetAsync(UTextureRenderTarget2D* RenderTarget, const FString& FilePath,
	                                                    int32 JpegQuality = 90, bool bKeepAlpha = false);

	/** With the file's full path. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeMessageEvent Saved;

	/** With the cause. */
	UPROPERTY(BlueprintAssignable, Category = "Stillframe")
	FStillframeMessageEvent Failed;

	virtual void Activate() override;

private:
	/** Error is empty after success. */
	void Finish(const FString& Error);

	UPROPERTY()
	TObjectPtr<UTextureRenderTarget2D> Source;

	FString Path;
	int32 Quality = 0;
	bool bOpaque = true;
};

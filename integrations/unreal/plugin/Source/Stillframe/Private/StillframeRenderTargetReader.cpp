#include "StillframeRenderTargetReader.h"

#include "Async/Async.h"
#include "Engine/TextureRenderTarget2D.h"
#include "HAL/FileManager.h"
#include "IImageWrapper.h"
#include "IImageWrapperModule.h"
#include "ImageCore.h"
#include "Misc/FileHelper.h"
#include "Misc/Guid.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "StillframeGlue.h"
#include "UObject/StrongObjectPtr.h"

UStillframeRenderTargetReader* UStillframeRenderTargetReader::Create(const UObject* WorldContextObject,
                                                                     UTextureRenderTarget2D* Target)
{
	// With the world as its outer, a read in flight would keep a level from unloading.
	UStillframeRenderTargetReader* Reader = NewObject<UStillframeRenderTargetReader>();
	Reader->Source = Target;
	Reader->CreatorName = GetNameSafe(WorldContextObject);
	return Reader;
}

bool UStillframeRenderTargetReader::StartRead()
{
	UStillframeReadSubsystem* Reads = UStillframeReadSubsystem::Get();
	if (IsReading() || Reads == nullptr)
	{
		return false;
	}
	const TStrongObjectPtr<UStillframeRenderTargetReader> Self(this);
	Ticket = Reads->Read(Source.Get(), Options, [Self](FStillframeReadResult& Result) { Self->Finish(Result); });
	return true;
}

void UStillframeRenderTargetReader::Cancel()
{
	if (UStillframeReadSubsystem* Reads = UStillframeReadSubsystem::Get())
	{
		Reads->Cancel(Ticket);
	}
}

float UStillframeRenderTargetReader::GetProgress() const
{
	const UStillframeReadSubsystem* Reads = UStillframeReadSubsystem::Get();
	return Reads != nullptr ? Reads->GetProgress(Ticket) : 0.0f;
}

void UStillframeRenderTargetReader::Finish(const FStillframeReadResult& Result)
{
	Ticket = 0;
	if (Result.Outcome == EStillframeReadOutcome::Cancelled)
	{
		OnReadCancelled.Broadcast();
	}
	else if (Result.Outcome == EStillframeReadOutcome::Failed)
	{
		UE_LOG(LogStillframe, Warning, TEXT("The reader of %s failed: %s"), *CreatorName, *Result.Error);
		OnReadFailed.Broadcast(Result.Error);
	}
	else if (Result.LinearPixels.IsEmpty())
	{
		OnPixelsReady.Broadcast(Result.Pixels, Result.Width, Result.Height);
	}
	else
	{
		OnLinearPixelsReady.Broadcast(Result.LinearPixels, Result.Width, Result.Height);
	}
}

namespace
{
struct FStillframeFile
{
	IImageWrapperModule* Images = nullptr;
	FString Path;
	EImageFormat Format = EImageFormat::PNG;
	int32 Quality = 0;
};

/** Any thread. Returns the cause of a failure, or nothing. */
FString WritePicture(const FStillframeFile& File, const FStillframeReadResult& Picture)
{
	TArray64<uint8> Bytes;
	const FImageView View(Picture.Pixels.GetData(), Picture.Width, Picture.Height);
	if (!File.Images->CompressImage(Bytes, File.Format, View, File.Quality))
	{
		return TEXT("the picture could not be encoded");
	}
	const FString Partial = File.Path + TEXT(".") + FGuid::NewGuid().ToString() + TEXT(".part");
	if (!FFileHelper::SaveArrayToFile(Bytes, *Partial) || !IFileManager::Get().Move(*File.Path, *Partial))
	{
		IFileManager::Get().Delete(*Partial);
		return TEXT("the file could not be written");
	}
	return FString();
}
} // namespace

UStillframeSaveAction* UStillframeSaveAction::SaveRenderTargetAsync(UTextureRenderTarget2D* RenderTarget,
                                                                    const FString& FilePath, int32 JpegQuality,
                                                                    bool bKeepAlpha)
{
	UStillframeSaveAction* Action = NewObject<UStillframeSaveAction>();
	Action->Source = RenderTarget;
	Action->Path =
	    FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(FPaths::ProjectSavedDir()), FilePath);
	// 0 and 1 are not qualities to the engine, but special values.
	Action->Quality = FMath::Clamp(JpegQuality, 2, 100);
	Action->bOpaque = !bKeepAlpha;
	return Action;
}

void UStillframeSaveAction::Activate()
{
	// A file that was asked for is written even if its game instance ends first.
	AddToRoot();
	// FString's comparison ignores case.
	const FString Extension = FPaths::GetExtension(Path);
	const bool bPng = Extension == TEXT("png");
	if (!bPng && Extension != TEXT("jpg") && Extension != TEXT("jpeg"))
	{
		Finish(TEXT("the name must end in .png, .jpg or .jpeg"));
		return;
	}
	UStillframeReadSubsystem* Reads = UStillframeReadSubsystem::Get();
	if (Reads == nullptr)
	{
		Finish(TEXT("the engine is not running"));
		return;
	}
	FStillframeFile File;
	// Modules load only on the game thread.
	File.Images = &FModuleManager::LoadModuleChecked<IImageWrapperModule>(TEXT("ImageWrapper"));
	File.Path = Path;
	File.Format = bPng ? EImageFormat::PNG : EImageFormat::JPEG;
	File.Quality = bPng ? 0 : Quality;

	const TWeakObjectPtr<UStillframeSaveAction> Weak(this);
	const auto Report = [Weak](const FString& Error)
	{
		if (Weak.IsValid())
		{
			Weak->Finish(Error);
		}
	};
	const auto OnRead = [File, Report](FStillframeReadResult& Result)
	{
		if (Result.Outcome != EStillframeReadOutcome::Done)
		{
			Report(Result.Error.IsEmpty() ? FString(TEXT("the engine is shutting down")) : Result.Error);
			return;
		}
		Async(EAsyncExecution::ThreadPool, [File, Report, Picture = MoveTemp(Result)]
		{
			const FString Error = WritePicture(File, Picture);
			AsyncTask(ENamedThreads::GameThread, [Report, Error] { Report(Error); });
		});
	};
	FStillframeReadOptions ReadOptions;
	ReadOptions.bOpaque = bOpaque;
	Reads->Read(Source.Get(), ReadOptions, OnRead);
	Source = nullptr;
}

void UStillframeSaveAction::Finish(const FString& Error)
{
	if (Error.IsEmpty())
	{
		Saved.Broadcast(Path);
	}
	else
	{
		UE_LOG(LogStillframe, Warning, TEXT("%s was not saved: %s"), *Path, *Error);
		Failed.Broadcast(Error);
	}
	RemoveFromRoot();
	SetReadyToDestroy();
}

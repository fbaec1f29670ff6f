#include "StillframeReadSubsystem.h"

#include "Engine/Engine.h"
#include "Engine/TextureRenderTarget2D.h"
#include "HAL/IConsoleManager.h"
#include "Misc/App.h"
#include "RHI.h"
#include "RenderingThread.h"
#include "StillframeRenderThread.h"

using namespace Stillframe;

static_assert(PLATFORM_LITTLE_ENDIAN && sizeof(FColor) == 4 && sizeof(FLinearColor) == 16,
              "Reads are written as BGRA bytes or RGBA floats");

static TAutoConsoleVariable<int32> CVarStillframeReadBudget(
    TEXT("Stillframe.ReadBudgetKB"), 8192,
    TEXT("The most that render target reads bring to the CPU in one frame. Read when reads start after a rest."));

struct FStillframePendingRead
{
	std::shared_ptr<Glue::ReadOrder> Order = std::make_shared<Glue::ReadOrder>();
	/** Shared with the order, since a worker may still be writing the pixels after a cancellation. */
	std::shared_ptr<FStillframeReadResult> Result = std::make_shared<FStillframeReadResult>();
	TUniqueFunction<void(FStillframeReadResult&)> OnDone;
};

namespace
{
template <typename PixelType> std::span<std::byte> Allocate(TArray<PixelType>& Pixels, int32 Count)
{
	Pixels.SetNumUninitialized(Count);
	return std::as_writable_bytes(std::span<PixelType>(Pixels.GetData(), static_cast<std::size_t>(Count)));
}

stillframe::Status Prepare(FStillframePendingRead& Read, const UTextureRenderTarget2D* Target,
                           const FStillframeReadOptions& Options)
{
	if (!IsValid(Target))
	{
		return Refusal(TEXT("there is no render target"));
	}
	if (!FApp::CanEverRender())
	{
		return Refusal(TEXT("this process does not render"));
	}
	Glue::ReadOrder& Order = *Read.Order;
	Order.size = ToSize(FIntPoint(Target->SizeX, Target->SizeY));
	Order.floats = Options.bLinearColors;
	Order.as_stored = Options.bAsStored;
	Order.opaque = Options.bOpaque;
	const stillframe::Status Fits = Glue::validate_read(Order, GetMax2DTextureDimension());
	if (Fits.ok())
	{
		FStillframeReadResult& Result = *Read.Result;
		Result.Width = Target->SizeX;
		Result.Height = Target->SizeY;
		const int32 Count = Result.Width * Result.Height;
		Order.destination = Order.floats ? Allocate(Result.LinearPixels, Count) : Allocate(Result.Pixels, Count);
		Order.owner = Read.Result;
	}
	return Fits;
}
} // namespace

UStillframeReadSubsystem* UStillframeReadSubsystem::Get()
{
	UStillframeReadSubsystem* Found = GEngine ? GEngine->GetEngineSubsystem<UStillframeReadSubsystem>() : nullptr;
	return Found != nullptr && !Found->bClosed ? Found : nullptr;
}

void UStillframeReadSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	// Unlike a world's timers, this one runs in a pause and between levels.
	Ticker =
	    FTSTicker::GetCoreTicker().AddTicker(FTickerDelegate::CreateUObject(this, &UStillframeReadSubsystem::Tick));
}

void UStillframeReadSubsystem::Deinitialize()
{
	bClosed = true;
	FTSTicker::GetCoreTicker().RemoveTicker(Ticker);
	if (RenderThread.IsValid())
	{
		CloseRenderThread();
		FlushRenderingCommands();
	}
	// Closing has ended every order.
	Deliver();
	Super::Deinitialize();
}

void UStillframeReadSubsystem::CloseRenderThread()
{
	RenderThread->Close();
	RenderThread.Reset();
}

uint64 UStillframeReadSubsystem::Read(UTextureRenderTarget2D* Target, const FStillframeReadOptions& Options,
                                      TUniqueFunction<void(FStillframeReadResult&)> OnDone)
{
	const TSharedRef<FStillframePendingRead> Started = MakeShared<FStillframePendingRead>();
	Started->OnDone = MoveTemp(OnDone);
	const uint64 Ticket = ++Tickets;
	Pending.Add(Ticket, Started);
	if (bClosed)
	{
		Started->Order->end(stillframe::Outcome::cancelled);
		Deliver();
		return Ticket;
	}
	const stillframe::Status Prepared = Prepare(*Started, Target, Options);
	if (!Prepared.ok())
	{
		Started->Order->end(stillframe::Outcome::failed, Prepared.error());
		return Ticket;
	}
	if (!RenderThread.IsValid())
	{
		const uint64 Budget = static_cast<uint64>(FMath::Max(CVarStillframeReadBudget.GetValueOnGameThread(), 0));
		RenderThread = MakeShared<FStillframeRenderThread>(Budget * 1024);
	}
	RenderThread->Read(*Target, Started->Order);
	return Ticket;
}

void UStillframeReadSubsystem::Cancel(uint64 Ticket)
{
	if (const TSharedPtr<FStillframePendingRead>* Found = Pending.Find(Ticket))
	{
		(*Found)->Order->end(stillframe::Outcome::cancelled);
	}
}

float UStillframeReadSubsystem::GetProgress(uint64 Ticket) const
{
	const TSharedPtr<FStillframePendingRead>* Found = Pending.Find(Ticket);
	return Found != nullptr ? (*Found)->Order->progress.load() : 0.0f;
}

bool UStillframeReadSubsystem::Tick(float DeltaTime)
{
	constexpr float SecondsToKeepMemory = 10.0f;
	IdleSeconds = Pending.IsEmpty() ? IdleSeconds + DeltaTime : 0.0f;
	if (RenderThread.IsValid() && !Pending.IsEmpty())
	{
		RenderThread->Tick();
	}
	else if (RenderThread.IsValid() && IdleSeconds > SecondsToKeepMemory)
	{
		CloseRenderThread();
	}
	Deliver();
	return true;
}

void UStillframeReadSubsystem::Deliver()
{
	// A callback may start another read, so they fire after the loop.
	TArray<TSharedPtr<FStillframePendingRead>> Ended;
	for (auto Iterator = Pending.CreateIterator(); Iterator; ++Iterator)
	{
		if (Iterator.Value()->Order->outcome().has_value())
		{
			Ended.Add(Iterator.Value());
			Iterator.RemoveCurrent();
		}
	}
	for (const TSharedPtr<FStillframePendingRead>& Each : Ended)
	{
		FStillframeReadResult Result;
		const stillframe::Outcome Outcome = *Each->Order->outcome();
		if (Outcome == stillframe::Outcome::done)
		{
			Result = MoveTemp(*Each->Result);
			Result.Outcome = EStillframeReadOutcome::Done;
		}
		else if (Outcome == stillframe::Outcome::cancelled)
		{
			Result.Outcome = EStillframeReadOutcome::Cancelled;
		}
		else
		{
			Result.Error = MessageOf(Each->Order->error());
		}
		if (Each->OnDone)
		{
			Each->OnDone(Result);
		}
	}
}

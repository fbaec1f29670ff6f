// For scripts/check-unreal, which runs them in a game with a window.
#include "Misc/AutomationTest.h"

#if WITH_DEV_AUTOMATION_TESTS

#include "Camera/PlayerCameraManager.h"
#include "Engine/Engine.h"
#include "Engine/GameInstance.h"
#include "Engine/GameViewportClient.h"
#include "Engine/TextureRenderTarget2D.h"
#include "Engine/World.h"
#include "Kismet/GameplayStatics.h"
#include "RHICommandList.h"
#include "RenderingThread.h"
#include "StillframeReadSubsystem.h"
#include "StillframeSubsystem.h"
#include "TextureResource.h"
#include "UObject/Package.h"
#include "UObject/StrongObjectPtr.h"

namespace
{
constexpr auto GameTestFlags =
    EAutomationTestFlags::ClientContext | EAutomationTestFlags::NonNullRHI | EAutomationTestFlags::ProductFilter;

/** Empty until its read has ended. */
using FSharedRead = TSharedRef<TOptional<FStillframeReadResult>>;

UGameInstance* GetGame()
{
	return GEngine->GameViewport->GetGameInstance();
}

UStillframeSubsystem* GetPlayer()
{
	return GetGame()->GetSubsystem<UStillframeSubsystem>();
}

/** Queues a step that waits, for a bounded number of frames, until Condition holds, and then runs Action. */
void When(FAutomationTestBase& Test, const TCHAR* What, TFunction<bool()> Condition, TFunction<void()> Action)
{
	const TSharedRef<int32> Frames = MakeShared<int32>(0);
	const auto Step = [&Test, What, Condition, Action, Frames]
	{
		if (Condition())
		{
			Action();
			return true;
		}
		if (++*Frames < 2000)
		{
			return false;
		}
		Test.AddError(FString::Printf(TEXT("Gave up waiting for %s"), What));
		return true;
	};
	ADD_LATENT_AUTOMATION_COMMAND(FFunctionLatentCommand(Step));
}

uint64 StartRead(UTextureRenderTarget2D* Target, const FSharedRead& Read)
{
	return UStillframeReadSubsystem::Get()->Read(Target, FStillframeReadOptions(),
	                                             [Read](FStillframeReadResult& Result) { *Read = MoveTemp(Result); });
}

void StartCapture(bool bIncludeUI, const FSharedRead& Read)
{
	GetPlayer()->CaptureFrame(FIntPoint(0, 0), bIncludeUI,
	                          [Read](UTextureRenderTarget2D* Frame) { StartRead(Frame, Read); });
}

/** 255 if either has no pixels, or their sizes differ. */
int32 LargestDifference(const TArray<FColor>& First, const TArray<FColor>& Second)
{
	if (First.IsEmpty() || First.Num() != Second.Num())
	{
		return 255;
	}
	int32 Largest = 0;
	for (int32 Index = 0; Index < First.Num(); ++Index)
	{
		const FColor A = First[Index];
		const FColor B = Second[Index];
		Largest = FMath::Max(Largest, FMath::Max3(FMath::Abs(A.R - B.R), FMath::Abs(A.G - B.G), FMath::Abs(A.B - B.B)));
	}
	return Largest;
}

FStillframeRun HeldFreeze()
{
	UStillframePreset* Preset = NewObject<UStillframePreset>();
	Preset->Effect = TEXT("shatter");
	Preset->bCaptureFrameOnStart = true;
	FStillframeRun Run;
	Run.Presets.Add(Preset);
	Run.bHoldAtMax = true;
	return Run;
}

void TintScene(float Amount, FLinearColor Tint)
{
	UGameplayStatics::GetPlayerCameraManager(GetGame(), 0)->SetManualCameraFade(Amount, Tint, false);
}

UTextureRenderTarget2D* MakeTarget(int32 Width, int32 Height)
{
	UTextureRenderTarget2D* Target = NewObject<UTextureRenderTarget2D>(GetTransientPackage());
	Target->InitCustomFormat(Width, Height, PF_B8G8R8A8, true);
	Target->UpdateResourceImmediate(true);
	return Target;
}
} // namespace

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FStillframeCaptureTest, "Stillframe.CaptureEqualsTheFrame", GameTestFlags)

bool FStillframeCaptureTest::RunTest(const FString& Parameters)
{
	const FSharedRead Frozen = MakeShared<TOptional<FStillframeReadResult>>();
	const FSharedRead Live = MakeShared<TOptional<FStillframeReadResult>>();
	const FSharedRead OnScreen = MakeShared<TOptional<FStillframeReadResult>>();
	// Both capture the same frame.
	TintScene(0.5f, FLinearColor(0.1f, 0.4f, 0.9f));
	GetPlayer()->Play(HeldFreeze());
	StartCapture(false, Frozen);

	const auto ChangeScene = [Live, OnScreen]
	{
		TintScene(1.0f, FLinearColor::Red);
		StartCapture(false, Live);
		StartCapture(true, OnScreen);
	};
	const auto Compare = [this, Frozen, Live, OnScreen]
	{
		const TArray<FColor>& Expected = Frozen->GetValue().Pixels;
		TestEqual(TEXT("The live scene has the frozen one's size"), Live->GetValue().Pixels.Num(), Expected.Num());
		TestTrue(TEXT("The live scene has changed"), LargestDifference(Live->GetValue().Pixels, Expected) > 32);
		// The window may have fewer bits than the capture.
		TestTrue(TEXT("The window shows the frozen frame"),
		         LargestDifference(OnScreen->GetValue().Pixels, Expected) <= 1);
		TintScene(0.0f, FLinearColor::Black);
		GetPlayer()->ForceClear();
	};
	When(*this, TEXT("the hold"), [] { return GetPlayer()->IsHolding(); }, ChangeScene);
	When(*this, TEXT("the pixels"), [=] { return Frozen->IsSet() && Live->IsSet() && OnScreen->IsSet(); }, Compare);
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FStillframeReadTest, "Stillframe.Reads1083Rows", GameTestFlags)

bool FStillframeReadTest::RunTest(const FString& Parameters)
{
	// More than one frame's budget, and rows that no driver would leave unpadded.
	constexpr int32 Width = 2001;
	constexpr int32 Height = 1083;
	TArray<FColor> Pattern;
	for (int32 Index = 0; Index < Width * Height; ++Index)
	{
		Pattern.Add(FColor(static_cast<uint32>(Index) * 2654435761u));
	}
	UTextureRenderTarget2D* Target = MakeTarget(Width, Height);
	const FTextureRenderTargetResource* Resource = Target->GameThread_GetRenderTargetResource();
	ENQUEUE_RENDER_COMMAND(StillframeFillTarget)([Resource, Pattern](FRHICommandListImmediate& Commands)
	{
		Commands.UpdateTexture2D(Resource->GetRenderTargetTexture(), 0,
		                         FUpdateTextureRegion2D(0, 0, 0, 0, Width, Height), Width * 4,
		                         reinterpret_cast<const uint8*>(Pattern.GetData()));
	});
	const FSharedRead Read = MakeShared<TOptional<FStillframeReadResult>>();
	StartRead(Target, Read);
	// Neither may affect a read that has started.
	Target->UpdateResourceImmediate(true);
	GEngine->ForceGarbageCollection(true);

	const auto Compare = [this, Read, Pattern]
	{
		TestEqual(TEXT("Error"), Read->GetValue().Error, FString());
		TestEqual(TEXT("Height"), Read->GetValue().Height, int32{Height});
		TestTrue(TEXT("Every pixel is as it was written"), Read->GetValue().Pixels == Pattern);
	};
	When(*this, TEXT("the pixels"), [Read] { return Read->IsSet(); }, Compare);
	return true;
}

IMPLEMENT_SIMPLE_AUTOMATION_TEST(FStillframeTeardownTest, "Stillframe.TeardownInFlight", GameTestFlags)

bool FStillframeTeardownTest::RunTest(const FString& Parameters)
{
	const TSharedRef<TArray<EStillframePin>> Pins = MakeShared<TArray<EStillframePin>>();
	const auto OnPin = [Pins](EStillframePin Pin) { Pins->Add(Pin); };
	const auto OnFrame = [Pins](UTextureRenderTarget2D* Frame)
	{ Pins->Add(Frame != nullptr ? EStillframePin::Completed : EStillframePin::Cancelled); };
	const auto Start = [OnPin, OnFrame](UStillframeSubsystem& Player)
	{
		Player.Play(HeldFreeze(), OnPin);
		Player.CaptureFrame(FIntPoint(0, 0), false, OnFrame);
		// The render thread now has both orders.
		Player.Tick(0.0f);
	};
	Start(*GetPlayer());
	GetPlayer()->ForceClear();

	// A game instance of its own can be shut down without ending the test.
	const TStrongObjectPtr<UGameInstance> Other(NewObject<UGameInstance>(GEngine));
	Other->InitializeStandalone();
	UWorld* OtherWorld = Other->GetWorld();
	UStillframeSubsystem* OtherPlayer = Other->GetSubsystem<UStillframeSubsystem>();
	OtherPlayer->Play(HeldFreeze(), OnPin);
	OtherPlayer->Tick(0.0f);
	Other->Shutdown();
	OtherWorld->DestroyWorld(false);
	GEngine->DestroyWorldContext(OtherWorld);

	const FSharedRead Read = MakeShared<TOptional<FStillframeReadResult>>();
	UStillframeReadSubsystem::Get()->Cancel(StartRead(MakeTarget(2048, 2048), Read));

	const auto Travel = [this, Pins, Read]
	{
		TestFalse(TEXT("Something ran on"),
		          Pins->Contains(EStillframePin::Covered) || Pins->Contains(EStillframePin::Completed));
		TestTrue(TEXT("The read was cancelled"), Read->GetValue().Outcome == EStillframeReadOutcome::Cancelled);
		// The world goes while one transition holds its frame and one read is on its way.
		Read->Reset();
		StartRead(MakeTarget(4096, 4096), Read);
		FStillframeRun Run = HeldFreeze();
		Run.Kind = EStillframeRunKind::Level;
		Run.LevelName = GetGame()->GetWorld()->GetOutermost()->GetFName();
		GetPlayer()->Play(Run);
	};
	const auto Arrive = [this, Pins, Read]
	{
		TestEqual(TEXT("Endings"), Pins->Num(), 3);
		TestEqual(TEXT("The reveal ran to its end"), GetPlayer()->GetCurrentProgress(), 1.0f);
		TestTrue(TEXT("The read outlived the level"), Read->GetValue().Outcome == EStillframeReadOutcome::Done);
	};
	When(*this, TEXT("three cancellations"), [Pins, Read] { return Pins->Num() >= 3 && Read->IsSet(); }, Travel);
	When(*this, TEXT("the new level"), [Read] { return Read->IsSet() && !GetPlayer()->IsTransitionPlaying(); }, Arrive);
	return true;
}

#endif

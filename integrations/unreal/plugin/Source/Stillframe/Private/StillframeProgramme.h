// From assets to what the Director plays. Game thread only.
#pragma once

#include "Materials/MaterialInstanceDynamic.h"
#include "Sound/SoundBase.h"
#include "StillframeGlue.h"
#include "StillframeSubsystem.h"
#include "UObject/StrongObjectPtr.h"

struct FStillframeProps final : public stillframe::unreal::Props
{
	TStrongObjectPtr<UMaterialInstanceDynamic> Material;
	TStrongObjectPtr<USoundBase> Sound;
	FName CapturedFrameParamName;
};

namespace Stillframe
{
inline const TCHAR* const ProgressParamName = TEXT("Progress");
inline const TCHAR* const InvertParamName = TEXT("Invert");

bool HasScalar(const UMaterialInterface& Material, FName Name);

stillframe::Result<Glue::Leg> MakeLeg(const FStillframeSequenceEntry& Entry);
stillframe::Result<Glue::Programme> MakeProgramme(const FStillframeRun& Run);
} // namespace Stillframe

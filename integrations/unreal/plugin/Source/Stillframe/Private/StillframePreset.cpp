#include "StillframePreset.h"

#include "Engine/BlendableInterface.h"
#include "Engine/Texture.h"
#include "Materials/Material.h"
#include "StillframeProgramme.h"

#if WITH_EDITOR
#include "Misc/DataValidation.h"
#endif

using namespace Stillframe;

TArray<FString> UStillframePreset::GetEffectNames() const
{
	TArray<FString> Names;
	for (const stillframe::CompiledEffect& BuiltIn : stillframe::effects::all())
	{
		Names.Add(FString(UTF8_TO_TCHAR(std::string(BuiltIn.name).c_str())));
	}
	return Names;
}

#if WITH_EDITOR

namespace
{
/** Says why playing it would be refused. */
EDataValidationResult ValidateEntry(const FStillframeSequenceEntry& Entry, FDataValidationContext& Context)
{
	const stillframe::Result<Glue::Leg> Leg = MakeLeg(Entry);
	if (!Leg.ok())
	{
		Context.AddError(FText::FromString(MessageOf(Leg.error())));
	}
	return Leg.ok() ? EDataValidationResult::Valid : EDataValidationResult::Invalid;
}

TArray<FString> MaterialWarnings(const UStillframePreset& Preset, const UMaterialInterface& Material)
{
	TArray<FString> Warnings;
	const auto Expect = [&](bool bFound, const TCHAR* Kind, FName Name)
	{
		if (!bFound)
		{
			Warnings.Add(
			    FString::Printf(TEXT("%s has no %s parameter '%s'."), *Material.GetName(), Kind, *Name.ToString()));
		}
	};
	const auto ExpectTexture = [&](FName Name)
	{
		UTexture* Value = nullptr;
		Expect(Material.GetTextureParameterValue(FHashedMaterialParameterInfo(Name), Value), TEXT("texture"), Name);
	};
	Expect(HasScalar(Material, ProgressParamName), TEXT("scalar"), ProgressParamName);
	if (Preset.bCaptureFrameOnStart)
	{
		ExpectTexture(Preset.CapturedFrameParamName);
	}
	for (const auto& Pair : Preset.Parameters.ScalarParams)
	{
		Expect(HasScalar(Material, Pair.Key), TEXT("scalar"), Pair.Key);
	}
	for (const auto& Pair : Preset.Parameters.VectorParams)
	{
		FLinearColor Value = FLinearColor::Black;
		Expect(Material.GetVectorParameterValue(FHashedMaterialParameterInfo(Pair.Key), Value), TEXT("vector"),
		       Pair.Key);
	}
	for (const auto& Pair : Preset.Parameters.TextureParams)
	{
		ExpectTexture(Pair.Key);
	}
	const UMaterial* Base = Material.GetMaterial();
	if (Base != nullptr && Material.GetBlendableLocation(Base) != BL_SceneColorAfterTonemapping)
	{
		Warnings.Add(TEXT("The material's Blendable Location should be Scene Color After Tonemapping."));
	}
	if (Preset.bCoverUI)
	{
		Warnings.Add(TEXT("Cover UI is ignored: a post-process material is drawn beneath UMG."));
	}
	return Warnings;
}
} // namespace

EDataValidationResult UStillframePreset::IsDataValid(FDataValidationContext& Context) const
{
	TArray<FString> Warnings;
	if (TransitionMaterial)
	{
		Warnings = MaterialWarnings(*this, *TransitionMaterial);
	}
	for (const auto& Pair : Parameters.TextureParams)
	{
		if (!TransitionMaterial && Pair.Value && Pair.Value->SRGB)
		{
			Warnings.Add(FString::Printf(TEXT("Turn off sRGB on %s: built-in effects expect its values as stored."),
			                             *Pair.Value->GetName()));
		}
	}
	if (EasingType == EStillframeEasing::Custom && !ProgressCurve)
	{
		Warnings.Add(TEXT("The Custom easing has no Progress Curve, so it is linear."));
	}
	for (const FString& Warning : Warnings)
	{
		Context.AddWarning(FText::FromString(Warning));
	}
	FStillframeSequenceEntry Entry;
	Entry.Preset = const_cast<UStillframePreset*>(this);
	return CombineDataValidationResults(Super::IsDataValid(Context), ValidateEntry(Entry, Context));
}

EDataValidationResult UStillframeSequence::IsDataValid(FDataValidationContext& Context) const
{
	EDataValidationResult Result = Super::IsDataValid(Context);
	if (Entries.IsEmpty())
	{
		Context.AddWarning(FText::FromString(TEXT("The sequence has no entries, so playing it is refused.")));
	}
	for (const FStillframeSequenceEntry& Entry : Entries)
	{
		Result = CombineDataValidationResults(Result, ValidateEntry(Entry, Context));
	}
	return Result;
}

#endif

#include "StillframeProgramme.h"

#include "Curves/CurveFloat.h"
#include "Engine/Texture.h"
#include "MaterialDomain.h"
#include "MaterialShared.h"
#include "Materials/Material.h"
#include "StillframeDevice.h"
#include "UObject/Package.h"

static_assert(static_cast<uint8>(EStillframeEasing::Custom) == stillframe::ease_count, "The easings must match");

namespace Stillframe
{
namespace
{
UMaterialInstanceDynamic* InstanceOf(UMaterialInterface& Material)
{
	// A dynamic instance cannot be the parent of another.
	UMaterialInstanceDynamic* Dynamic = Cast<UMaterialInstanceDynamic>(&Material);
	UMaterialInterface* Parent = Dynamic != nullptr ? Dynamic->Parent.Get() : &Material;
	UMaterialInstanceDynamic* Instance = UMaterialInstanceDynamic::Create(Parent, GetTransientPackage());
	if (Dynamic != nullptr)
	{
		Instance->CopyParameterOverrides(Dynamic);
	}
	return Instance;
}

void SetOnMaterial(UMaterialInstanceDynamic& Material, const FStillframeParameters& Values)
{
	for (const auto& Pair : Values.ScalarParams)
	{
		Material.SetScalarParameterValue(Pair.Key, Pair.Value);
	}
	for (const auto& Pair : Values.VectorParams)
	{
		Material.SetVectorParameterValue(Pair.Key, Pair.Value);
	}
	for (const auto& Pair : Values.TextureParams)
	{
		Material.SetTextureParameterValue(Pair.Key, Pair.Value.Get());
	}
}

stillframe::Status SetOnEffect(Glue::Leg& Leg, const FStillframeParameters& Values)
{
	stillframe::Status Status;
	for (const auto& Pair : Values.ScalarParams)
	{
		Status = Status.ok() ? Glue::set_scalar(Leg, ToUtf8(Pair.Key.ToString()), Pair.Value) : Status;
	}
	for (const auto& Pair : Values.VectorParams)
	{
		const std::array<double, 4> Numbers{Pair.Value.R, Pair.Value.G, Pair.Value.B, Pair.Value.A};
		Status = Status.ok() ? Glue::set_vector(Leg, ToUtf8(Pair.Key.ToString()), Numbers) : Status;
	}
	for (const auto& Pair : Values.TextureParams)
	{
		UTexture* Texture = Pair.Value.Get();
		if (Texture == nullptr || Texture->GetMaterialType() != MCT_Texture2D)
		{
			return Refusal(FString::Printf(TEXT("'%s' needs a 2D texture that is not virtual"), *Pair.Key.ToString()));
		}
		const std::string Name = ToUtf8(Pair.Key.ToString());
		Status = Status.ok() ? Glue::set_texture(Leg, Name, FStillframeTexture::OfAsset(*Texture)) : Status;
	}
	return Status;
}

stillframe::Easing EasingOf(const UStillframePreset& Asset)
{
	if (Asset.EasingType != EStillframeEasing::Custom)
	{
		return static_cast<stillframe::Ease>(Asset.EasingType);
	}
	if (const UCurveFloat* Curve = Asset.ProgressCurve.Get())
	{
		return Glue::easing_of([Curve](double Time) { return double{Curve->GetFloatValue(static_cast<float>(Time))}; });
	}
	return stillframe::Ease::linear;
}

stillframe::Status FillLeg(Glue::Leg& Leg, const UStillframePreset& Asset, const FStillframeParameters& Overrides)
{
	UMaterialInterface* Material = Asset.TransitionMaterial.Get();
	const stillframe::Effect Effect =
	    Material != nullptr ? stillframe::effects::fade() : Glue::find_effect(ToUtf8(Asset.Effect.ToString()));
	if (!Effect)
	{
		return Refusal(FString::Printf(TEXT("there is no built-in effect '%s'"), *Asset.Effect.ToString()));
	}
	const stillframe::Color Color{Asset.Color.R / 255.0f, Asset.Color.G / 255.0f, Asset.Color.B / 255.0f, 1.0f};
	stillframe::Preset& Preset = Leg.step.preset;
	Preset = Glue::preset_for(Effect, Asset.bCaptureFrameOnStart, Color);
	Preset.seconds = Asset.DefaultDuration;
	Preset.capture_size = ToSize(Asset.CaptureResolution);
	Preset.easing = EasingOf(Asset);
	Preset.blocks_input = Asset.bAutoBlockInput;
	Preset.runs_while_paused = Asset.bTickWhenPaused;
	Preset.sound.volume = Asset.SoundVolume;
	Preset.sound.pitch = Asset.SoundPitch;

	const auto Props = std::make_shared<FStillframeProps>();
	Props->Sound.Reset(Asset.TransitionSound.Get());
	Props->CapturedFrameParamName = Asset.CapturedFrameParamName;
	Leg.props = Props;
	Leg.has_sound = Props->Sound.IsValid();
	Leg.layer = Asset.bCoverUI ? Glue::Layer::ui : Glue::Layer::scene;
	if (Material == nullptr)
	{
		const stillframe::Status Status = SetOnEffect(Leg, Asset.Parameters);
		return Status.ok() ? SetOnEffect(Leg, Overrides) : Status;
	}
	const UMaterial* Base = Material->GetMaterial();
	if (Base == nullptr || Base->MaterialDomain != MD_PostProcess)
	{
		return Refusal(FString::Printf(TEXT("%s is not a post-process material"), *Material->GetName()));
	}
	Props->Material.Reset(InstanceOf(*Material));
	SetOnMaterial(*Props->Material, Asset.Parameters);
	SetOnMaterial(*Props->Material, Overrides);
	Leg.by_material = true;
	Leg.material_inverts = HasScalar(*Material, InvertParamName);
	return {};
}

TArray<FStillframeSequenceEntry> EntriesOf(const FStillframeRun& Run)
{
	if (Run.Kind == EStillframeRunKind::Sequence)
	{
		return Run.Sequence ? Run.Sequence->Entries : TArray<FStillframeSequenceEntry>();
	}
	TArray<FStillframeSequenceEntry> Entries;
	for (const TObjectPtr<UStillframePreset>& Preset : Run.Presets)
	{
		FStillframeSequenceEntry& Entry = Entries.AddDefaulted_GetRef();
		const bool bDefault = !Preset && Run.Kind == EStillframeRunKind::Level;
		Entry.Preset = bDefault ? GetMutableDefault<UStillframePreset>() : Preset.Get();
		Entry.Mode = Run.Mode;
		Entry.bInvert = Run.bInvert;
		Entry.DurationOverride = Run.Duration;
		Entry.OverrideParams = Run.OverrideParams;
	}
	return Entries;
}
} // namespace

bool HasScalar(const UMaterialInterface& Material, FName Name)
{
	float Value = 0.0f;
	return Material.GetScalarParameterValue(FHashedMaterialParameterInfo(Name), Value);
}

stillframe::Result<Glue::Leg> MakeLeg(const FStillframeSequenceEntry& Entry)
{
	if (!Entry.Preset)
	{
		return Refusal(TEXT("a preset is missing"));
	}
	Glue::Leg Leg;
	stillframe::Status Status = FillLeg(Leg, *Entry.Preset, Entry.OverrideParams);
	Status = Status.ok() ? stillframe::validate(Leg.step.preset) : Status;
	if (!Status.ok())
	{
		return Refusal(FString::Printf(TEXT("%s: %s"), *Entry.Preset->GetName(), *MessageOf(Status.error())));
	}
	Leg.step.reverse = Entry.Mode == EStillframeMode::Reverse;
	Leg.step.invert = Entry.bInvert;
	Leg.step.delay = Entry.DelayAfter;
	if (Entry.DurationOverride != 0.0f)
	{
		Leg.step.seconds = Entry.DurationOverride;
	}
	return Leg;
}

stillframe::Result<Glue::Programme> MakeProgramme(const FStillframeRun& Run)
{
	using EKind = Glue::Programme::Kind;
	if (Run.Kind == EStillframeRunKind::Level && Run.LevelName.IsNone())
	{
		return Refusal(TEXT("LevelName is empty"));
	}
	Glue::Programme Programme;
	Programme.kind = Run.Kind == EStillframeRunKind::Random     ? EKind::random
	                 : Run.Kind == EStillframeRunKind::Sequence ? EKind::sequence
	                 : Run.Kind == EStillframeRunKind::Level    ? EKind::level
	                                                            : EKind::single;
	Programme.loops = Run.Sequence ? Glue::loops_of(Run.Sequence->bLoop, Run.Sequence->LoopCount) : 1u;
	Programme.speed = Run.PlaySpeed;
	Programme.hold = Run.bHoldAtMax;
	Programme.level = ToUtf8(Run.LevelName.ToString());
	for (const FStillframeSequenceEntry& Entry : EntriesOf(Run))
	{
		const stillframe::Result<Glue::Leg> Leg = MakeLeg(Entry);
		if (!Leg.ok())
		{
			return Leg.error();
		}
		Programme.legs.push_back(*Leg);
	}
	return Programme;
}
} // namespace Stillframe

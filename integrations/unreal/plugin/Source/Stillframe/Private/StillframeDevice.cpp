#include "StillframeDevice.h"

#include "DataDrivenShaderPlatformInfo.h"
#include "Engine/TextureRenderTarget2D.h"
#include "GlobalRenderResources.h"
#include "GlobalShader.h"
#include "PixelShaderUtils.h"
#include "RHI.h"
#include "RHIGPUReadback.h"
#include "RHIStaticStates.h"
#include "RenderGraphUtils.h"
#include "RenderingThread.h"
#include "ShaderParameterStruct.h"
#include "TextureResource.h"

using namespace Stillframe;

class FStillframeShader : public FGlobalShader
{
public:
	DECLARE_GLOBAL_SHADER(FStillframeShader);
	SHADER_USE_PARAMETER_STRUCT(FStillframeShader, FGlobalShader);

	static constexpr int32 ProgramCount = static_cast<int32>(Glue::program_names.size());
	// clang-format off
	class FProgram : SHADER_PERMUTATION_INT("STILLFRAME_PROGRAM", ProgramCount);
	// clang-format on
	using FPermutationDomain = TShaderPermutationDomain<FProgram>;

	BEGIN_SHADER_PARAMETER_STRUCT(FParameters, )
		SHADER_PARAMETER_ARRAY(FUintVector4, StillframeConstants, [32])
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture0)
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture1)
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture2)
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture3)
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture4)
		SHADER_PARAMETER_RDG_TEXTURE(Texture2D<float4>, StillframeTexture5)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler0)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler1)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler2)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler3)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler4)
		SHADER_PARAMETER_SAMPLER(SamplerState, StillframeSampler5)
		RENDER_TARGET_BINDING_SLOTS()
	END_SHADER_PARAMETER_STRUCT()

	static bool ShouldCompilePermutation(const FGlobalShaderPermutationParameters& Parameters)
	{
		return IsFeatureLevelSupported(Parameters.Platform, ERHIFeatureLevel::SM5);
	}
};

static_assert(Glue::constant_count == 32 && Glue::input_count == 6, "FParameters and Main.ush must follow");

IMPLEMENT_GLOBAL_SHADER(FStillframeShader, "/Plugin/Stillframe/Private/Stillframe.usf", "MainPS", SF_Pixel);

namespace
{
struct FFormatPair
{
	EPixelFormat Engine;
	stillframe::Format Ours;
};

// The engine names some formats from the highest bits down.
constexpr FFormatPair FormatPairs[] = {
    {PF_R8G8B8A8, stillframe::Format::rgba8},
    {PF_B8G8R8A8, stillframe::Format::bgra8},
    {PF_A2B10G10R10, stillframe::Format::rgb10a2},
    {PF_FloatR11G11B10, stillframe::Format::rg11b10f},
    {PF_FloatRGB, stillframe::Format::rg11b10f},
    {PF_A16B16G16R16, stillframe::Format::rgba16},
    {PF_R16G16B16A16_UNORM, stillframe::Format::rgba16},
    {PF_FloatRGBA, stillframe::Format::rgba16f},
    {PF_A32B32G32R32F, stillframe::Format::rgba32f},
    {PF_G8, stillframe::Format::r8},
    {PF_R8, stillframe::Format::r8},
    {PF_R8G8, stillframe::Format::rg8},
    {PF_G16, stillframe::Format::r16},
    {PF_G16R16, stillframe::Format::rg16},
    {PF_R16F, stillframe::Format::r16f},
    {PF_G16R16F, stillframe::Format::rg16f},
    {PF_R32_FLOAT, stillframe::Format::r32f},
    {PF_G32R32F, stillframe::Format::rg32f},
};

FRDGTextureDesc DescOf(FIntPoint Size, EPixelFormat Format)
{
	return FRDGTextureDesc::Create2D(Size, Format, FClearValueBinding::None,
	                                 TexCreate_ShaderResource | TexCreate_RenderTargetable);
}

void AddCopy(FRDGBuilder& Graph, FRDGTextureRef Source, stillframe::Rect Rect, FRDGTextureRef Destination)
{
	AddCopyTexturePass(Graph, Source, Destination, FIntPoint(Rect.x, Rect.y), FIntPoint(0, 0), ToPoint(Rect.size()));
}

struct FStillframeStaging final : public Glue::Staging
{
	explicit FStillframeStaging(FIntPoint InSize) : Size(InSize), Readback(TEXT("Stillframe.Readback")) {}

	virtual bool ready() override { return Readback.IsReady(); }

	virtual Glue::Mapped lock() override
	{
		int32 Pitch = 0;
		int32 Rows = 0;
		const void* Data = Readback.Lock(Pitch, &Rows);
		return {Data, Pitch, Rows};
	}

	virtual void unlock() override { Readback.Unlock(); }

	const FIntPoint Size;
	FRHIGPUTextureReadback Readback;
};
} // namespace

// A resource is released by a later render command, so it is alive in these.
std::shared_ptr<FStillframeTexture> FStillframeTexture::OfAsset(UTexture& Asset)
{
	const auto Texture = std::make_shared<FStillframeTexture>();
	if (const FTextureResource* Resource = Asset.GetResource())
	{
		ENQUEUE_RENDER_COMMAND(StillframeFindAsset)([Texture, Resource](FRHICommandListImmediate&)
		{ Texture->External = Resource->TextureRHI; });
	}
	return Texture;
}

std::shared_ptr<FStillframeTexture> FStillframeTexture::OfTarget(UTextureRenderTarget2D& Target)
{
	const auto Texture = std::make_shared<FStillframeTexture>();
	if (const FTextureRenderTargetResource* Resource = Target.GameThread_GetRenderTargetResource())
	{
		ENQUEUE_RENDER_COMMAND(StillframeFindTarget)([Texture, Resource](FRHICommandListImmediate&)
		{ Texture->External = Resource->GetRenderTargetTexture(); });
	}
	return Texture;
}

EPixelFormat FStillframeDevice::ToPixelFormat(stillframe::Format Format)
{
	for (const FFormatPair& Pair : FormatPairs)
	{
		if (Pair.Ours == Format)
		{
			return Pair.Engine;
		}
	}
	return PF_Unknown;
}

FRDGTextureRef FStillframeDevice::Register(const Glue::Texture* Texture) const
{
	const auto* Ours = static_cast<const FStillframeTexture*>(Texture);
	if (Ours == nullptr)
	{
		return nullptr;
	}
	if (Ours->Pooled.IsValid())
	{
		return Graph->RegisterExternalTexture(Ours->Pooled);
	}
	if (Ours->External.IsValid())
	{
		return RegisterExternalTexture(*Graph, Ours->External.GetReference(), TEXT("Stillframe.External"));
	}
	return Ours->InGraph;
}

Glue::Image FStillframeDevice::Describe(FStillframeTexture& Texture) const
{
	Glue::Image Image;
	const FRDGTextureRef Registered = Register(&Texture);
	if (Registered == nullptr)
	{
		return Image;
	}
	const FRDGTextureDesc& Desc = Registered->Desc;
	Image.texture = &Texture;
	Image.size = ToSize(Desc.Extent);
	Image.rect = {0, 0, Image.size.width, Image.size.height};
	Image.usage.sample = EnumHasAnyFlags(Desc.Flags, TexCreate_ShaderResource);
	for (const FFormatPair& Pair : FormatPairs)
	{
		if (Pair.Engine == Desc.Format && Desc.NumSamples == 1)
		{
			Image.format = Glue::with_srgb_flag(Pair.Ours, EnumHasAnyFlags(Desc.Flags, TexCreate_SRGB));
			// A copy needs the very same format, and ours are made in the first of two that are alike.
			Image.usage.copy = ToPixelFormat(Pair.Ours) == Desc.Format;
		}
	}
	return Image;
}

std::uint32_t FStillframeDevice::max_side() const
{
	return GetMax2DTextureDimension();
}

bool FStillframeDevice::supports(stillframe::Format Format) const
{
	const EPixelFormat PixelFormat = ToPixelFormat(Format);
	return GMaxRHIFeatureLevel >= ERHIFeatureLevel::SM5 && PixelFormat != PF_Unknown &&
	       GPixelFormats[PixelFormat].Supported;
}

std::unique_ptr<Glue::Texture> FStillframeDevice::make_texture(stillframe::Size Size, stillframe::Format Format)
{
	auto Texture = std::make_unique<FStillframeTexture>();
	Texture->Pooled = AllocatePooledTexture(DescOf(ToPoint(Size), ToPixelFormat(Format)), TEXT("Stillframe.Pooled"));
	if (!Texture->Pooled.IsValid())
	{
		return nullptr;
	}
	return Texture;
}

std::unique_ptr<Glue::Staging> FStillframeDevice::make_staging(stillframe::Size Size)
{
	return std::make_unique<FStillframeStaging>(ToPoint(Size));
}

void FStillframeDevice::copy(Glue::Texture& Source, stillframe::Rect Rect, Glue::Texture& Destination)
{
	AddCopy(*Graph, Register(&Source), Rect, Register(&Destination));
}

void FStillframeDevice::draw(const Glue::Pass& Pass)
{
	const FRDGTextureRef Target = Register(Pass.target);
	if (Target == nullptr)
	{
		return;
	}
	FStillframeShader::FParameters* Parameters = Graph->AllocParameters<FStillframeShader::FParameters>();
	for (uint32 Index = 0; Index < Glue::constant_count; ++Index)
	{
		const auto& Words = Pass.constants[Index];
		Parameters->StillframeConstants[Index] = FUintVector4(Words[0], Words[1], Words[2], Words[3]);
	}
	FRHISamplerState* const Bilinear = TStaticSamplerState<SF_Bilinear, AM_Clamp, AM_Clamp, AM_Clamp>::GetRHI();
	FRHISamplerState* const Point = TStaticSamplerState<SF_Point, AM_Clamp, AM_Clamp, AM_Clamp>::GetRHI();
	const auto Bind = [&](uint32 Index, auto& OutTexture, auto& OutSampler)
	{
		FRDGTextureRef Texture = Register(Pass.inputs[Index].texture);
		if (Texture == nullptr)
		{
			Texture =
			    RegisterExternalTexture(*Graph, GBlackTexture->TextureRHI.GetReference(), TEXT("Stillframe.Black"));
		}
		OutTexture = Texture;
		OutSampler = Pass.inputs[Index].filtered ? Bilinear : Point;
	};
	Bind(0, Parameters->StillframeTexture0, Parameters->StillframeSampler0);
	Bind(1, Parameters->StillframeTexture1, Parameters->StillframeSampler1);
	Bind(2, Parameters->StillframeTexture2, Parameters->StillframeSampler2);
	Bind(3, Parameters->StillframeTexture3, Parameters->StillframeSampler3);
	Bind(4, Parameters->StillframeTexture4, Parameters->StillframeSampler4);
	Bind(5, Parameters->StillframeTexture5, Parameters->StillframeSampler5);
	Parameters->RenderTargets[0] =
	    FRenderTargetBinding(Target, static_cast<const FStillframeTexture*>(Pass.target)->LoadAction);

	FStillframeShader::FPermutationDomain Permutation;
	Permutation.Set<FStillframeShader::FProgram>(static_cast<int32>(Pass.program));
	FGlobalShaderMap* ShaderMap = GetGlobalShaderMap(GMaxRHIFeatureLevel);
	const TShaderMapRef<FStillframeShader> Shader(ShaderMap, Permutation);
	const FIntPoint Corner(Pass.rect.x, Pass.rect.y);
	FPixelShaderUtils::AddFullscreenPass(*Graph, ShaderMap, RDG_EVENT_NAME("Stillframe"), Shader, Parameters,
	                                     FIntRect(Corner, Corner + ToPoint(Pass.rect.size())));
}

void FStillframeDevice::download(Glue::Texture& Source, stillframe::Rect Rect, Glue::Staging& Destination)
{
	// A readback keeps its first size, and engine versions differ in where it puts a part of a texture.
	FStillframeStaging& Staging = static_cast<FStillframeStaging&>(Destination);
	const FRDGTextureRef Band = Graph->CreateTexture(DescOf(Staging.Size, PF_R8G8B8A8), TEXT("Stillframe.Band"));
	AddCopy(*Graph, Register(&Source), Rect, Band);
	AddEnqueueCopyPass(*Graph, &Staging.Readback, Band);
}

void FStillframeDevice::share(Glue::Texture& Texture)
{
	if (const FRDGTextureRef Registered = Register(&Texture))
	{
		Graph->UseExternalAccessMode(Registered, ERHIAccess::SRVMask, ERHIPipeline::Graphics);
	}
}

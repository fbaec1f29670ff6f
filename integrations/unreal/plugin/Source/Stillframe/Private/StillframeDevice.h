// The glue's Device, on the render graph.
#pragma once

#include "PixelFormat.h"
#include "RHIResources.h"
#include "RenderGraphBuilder.h"
#include "RendererInterface.h"
#include "StillframeGlue.h"

class UTexture;
class UTextureRenderTarget2D;

/** At most one of its three forms is set. Only the render thread looks at them. */
struct FStillframeTexture final : public stillframe::unreal::Texture
{
	/** Game thread. A render command fills these in, ahead of any that could use them. */
	static std::shared_ptr<FStillframeTexture> OfAsset(UTexture& Asset);
	static std::shared_ptr<FStillframeTexture> OfTarget(UTextureRenderTarget2D& Target);

	/** Of the graph that is being built. */
	FRDGTextureRef InGraph = nullptr;
	TRefCountPtr<IPooledRenderTarget> Pooled;
	FTextureRHIRef External;

	ERenderTargetLoadAction LoadAction = ERenderTargetLoadAction::ELoad;
};

class FStillframeDevice final : public stillframe::unreal::Device
{
public:
	static EPixelFormat ToPixelFormat(stillframe::Format Format);

	/** Describes all of it. The image is empty if there is no texture. */
	stillframe::unreal::Image Describe(FStillframeTexture& Texture) const;

	virtual std::uint32_t max_side() const override;
	virtual bool supports(stillframe::Format Format) const override;
	virtual std::unique_ptr<stillframe::unreal::Texture> make_texture(stillframe::Size Size,
	                                                                  stillframe::Format Format) override;
	virtual std::unique_ptr<stillframe::unreal::Staging> make_staging(stillframe::Size Size) override;
	virtual void copy(stillframe::unreal::Texture& Source, stillframe::Rect Rect,
	                  stillframe::unreal::Texture& Destination) override;
	virtual void draw(const stillframe::unreal::Pass& Pass) override;
	virtual void download(stillframe::unreal::Texture& Source, stillframe::Rect Rect,
	                      stillframe::unreal::Staging& Destination) override;
	virtual void share(stillframe::unreal::Texture& Texture) override;

	/** The graph that is being built. Null between graphs. */
	FRDGBuilder* Graph = nullptr;

private:
	/** Null if there is no texture. */
	FRDGTextureRef Register(const stillframe::unreal::Texture* Texture) const;
};

#include "StillframeRenderThread.h"

#include "RenderingThread.h"
#include "Templates/UnrealTemplate.h"

using namespace Stillframe;

FStillframeRenderThread::FStillframeRenderThread(uint64 ReadBudget)
{
	Glue::Renderer::Options Options;
	Options.frame_budget = ReadBudget;
	Options.on_error = &Warn;
	Renderer = MakeUnique<Glue::Renderer>(Device, Options);
}

template <typename FunctionType>
void FStillframeRenderThread::InOwnGraph(FRHICommandListImmediate& Commands, FunctionType Function)
{
	FRDGBuilder Graph(Commands, RDG_EVENT_NAME("Stillframe"));
	const TGuardValue<FRDGBuilder*> Building(Device.Graph, &Graph);
	Function();
	Graph.Execute();
}

void FStillframeRenderThread::Tick(Glue::Packet Packet, const FStillframeScreen& InScreen)
{
	ENQUEUE_RENDER_COMMAND(StillframeTick)(
	    [Self = AsShared(), Next = MoveTemp(Packet), InScreen](FRHICommandListImmediate& Commands)
	{
		if (Self->Renderer)
		{
			Self->Screen = InScreen;
			Self->Renderer->show(Next);
			Self->Renderer->collect();
			Self->InOwnGraph(Commands, [&] { Self->Renderer->advance(); });
		}
	});
}

void FStillframeRenderThread::Read(UTextureRenderTarget2D& Target, std::shared_ptr<Glue::ReadOrder> Order)
{
	const std::shared_ptr<FStillframeTexture> Source = FStillframeTexture::OfTarget(Target);
	ENQUEUE_RENDER_COMMAND(StillframeRead)([Self = AsShared(), Source, Order](FRHICommandListImmediate& Commands)
	{
		if (Self->Renderer)
		{
			Self->InOwnGraph(Commands, [&] { Self->Renderer->read(Self->Device.Describe(*Source), Order); });
		}
	});
}

void FStillframeRenderThread::Preload(stillframe::Effect Effect)
{
	ENQUEUE_RENDER_COMMAND(StillframePreload)([Self = AsShared(), Effect](FRHICommandListImmediate& Commands)
	{
		if (Self->Renderer)
		{
			Self->InOwnGraph(Commands, [&] { Self->Renderer->preload(*Effect); });
		}
	});
}

void FStillframeRenderThread::Close()
{
	ENQUEUE_RENDER_COMMAND(StillframeClose)([Self = AsShared()](FRHICommandListImmediate&) { Self->Renderer.Reset(); });
}

bool FStillframeRenderThread::Concerns(Glue::Layer Layer) const
{
	return Renderer && Renderer->packet().concerns(Layer);
}

bool FStillframeRenderThread::Draws(Glue::Layer Layer) const
{
	return Renderer && Renderer->packet().draws(Layer);
}

bool FStillframeRenderThread::IsByMaterial() const
{
	return Renderer && Renderer->packet().by_material;
}

bool FStillframeRenderThread::PresentScene(FRDGBuilder& Graph, const FScreenPassTexture& SceneColor,
                                           const FScreenPassRenderTarget& Output)
{
	if (!Concerns(Glue::Layer::scene))
	{
		return false;
	}
	const TGuardValue<FRDGBuilder*> Building(Device.Graph, &Graph);
	const auto Describe = [this](FStillframeTexture& Texture, const FScreenPassTexture& Part)
	{
		Texture.InGraph = Part.Texture;
		Glue::Image Image = Device.Describe(Texture);
		Image.rect = ToRect(Part.ViewRect);
		Image.color_space = Screen.ColorSpace;
		return Image;
	};
	FStillframeTexture Source;
	FStillframeTexture Target;
	Target.LoadAction = Output.LoadAction;
	return Renderer->present(Glue::Layer::scene, Describe(Source, SceneColor), Describe(Target, Output));
}

void FStillframeRenderThread::PresentWindow(FRDGBuilder& Graph, SWindow& Window, FRDGTexture* BackBuffer)
{
	if (&Window != Screen.Window || BackBuffer == nullptr || !Concerns(Glue::Layer::ui))
	{
		return;
	}
	const TGuardValue<FRDGBuilder*> Building(Device.Graph, &Graph);
	FStillframeTexture Texture;
	Texture.InGraph = BackBuffer;
	Glue::Image Image = Device.Describe(Texture);
	Image.rect = Glue::rect_in_window(Screen.Viewport, Image.size);
	Image.color_space = Screen.ColorSpace;
	// Some back buffers cannot be sampled, whatever their flags say.
	Image.usage.sample = false;
	Renderer->present(Glue::Layer::ui, Image, Image);
}

#pragma once

#include "CoreMinimal.h"
#include "Framework/Application/IInputProcessor.h"
#include "Input/Events.h"
#include "InputCoreTypes.h"
#include "Widgets/SViewport.h"

/** Swallows presses and movement, for the game and UMG alike. Releases pass, or keys would stick. */
class FStillframeInputBlocker final : public IInputProcessor
{
public:
	explicit FStillframeInputBlocker(const TSharedPtr<SViewport>& InViewport) : Viewport(InViewport) {}

	virtual void Tick(const float DeltaTime, FSlateApplication& SlateApp, TSharedRef<ICursor> Cursor) override {}

	virtual bool HandleKeyDownEvent(FSlateApplication& SlateApp, const FKeyEvent& Event) override
	{
		// Escape ends a session in the editor.
		return IsForGame() && !(GIsEditor && Event.GetKey() == EKeys::Escape);
	}

	virtual bool HandleAnalogInputEvent(FSlateApplication& SlateApp, const FAnalogInputEvent& Event) override
	{
		return IsForGame() && Event.GetAnalogValue() != 0.0f;
	}

	virtual bool HandleMouseMoveEvent(FSlateApplication& SlateApp, const FPointerEvent& Event) override
	{
		const TSharedPtr<SViewport> Widget = Viewport.Pin();
		return Widget.IsValid() && Widget->HasMouseCapture();
	}

	virtual bool HandleMouseButtonDownEvent(FSlateApplication& SlateApp, const FPointerEvent& Event) override
	{
		return IsOverGame(Event);
	}

	virtual bool HandleMouseButtonDoubleClickEvent(FSlateApplication& SlateApp, const FPointerEvent& Event) override
	{
		return IsOverGame(Event);
	}

	virtual bool HandleMouseWheelOrGestureEvent(FSlateApplication& SlateApp, const FPointerEvent& Event,
	                                            const FPointerEvent* Gesture) override
	{
		return IsOverGame(Event);
	}

private:
	/** A processor hears of all of the application's input, the editor's too. */
	bool IsForGame() const
	{
		const TSharedPtr<SViewport> Widget = Viewport.Pin();
		return !GIsEditor || (Widget.IsValid() && Widget->HasAnyUserFocusOrFocusedDescendants());
	}

	bool IsOverGame(const FPointerEvent& Event) const
	{
		const TSharedPtr<SViewport> Widget = Viewport.Pin();
		return Widget.IsValid() && Widget->GetTickSpaceGeometry().IsUnderLocation(Event.GetScreenSpacePosition());
	}

	const TWeakPtr<SViewport> Viewport;
};

// The engine-free half of the plugin, and conversions to and from its types.
#pragma once

#include "CoreMinimal.h"

#include "StillframeCoreBegin.inl"

#include "glue/director.hpp"
#include "glue/renderer.hpp"
#include "program_names.hpp"

#include "StillframeCoreEnd.inl"

DECLARE_LOG_CATEGORY_EXTERN(LogStillframe, Log, All);

namespace Stillframe
{
namespace Glue = stillframe::unreal;

inline std::string ToUtf8(const FString& Text)
{
	return TCHAR_TO_UTF8(*Text);
}

inline FString MessageOf(const stillframe::Error& Error)
{
	return UTF8_TO_TCHAR(Error.message());
}

inline stillframe::Error Refusal(const FString& Message)
{
	return stillframe::Error(stillframe::ErrorCode::invalid_argument, ToUtf8(Message));
}

inline void Warn(const stillframe::Error& Error)
{
	UE_LOG(LogStillframe, Warning, TEXT("%s"), *MessageOf(Error));
}

/** A negative side counts as 0. */
inline stillframe::Size ToSize(FIntPoint Size)
{
	return {static_cast<uint32>(FMath::Max(Size.X, 0)), static_cast<uint32>(FMath::Max(Size.Y, 0))};
}

inline FIntPoint ToPoint(stillframe::Size Size)
{
	return FIntPoint(static_cast<int32>(Size.width), static_cast<int32>(Size.height));
}

inline stillframe::Rect ToRect(const FIntRect& Rect)
{
	return Glue::rect_between(Rect.Min.X, Rect.Min.Y, Rect.Max.X, Rect.Max.Y);
}
} // namespace Stillframe

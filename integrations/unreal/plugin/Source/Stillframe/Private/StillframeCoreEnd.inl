// Undoes StillframeCoreBegin.inl.

#if defined(_MSC_VER)
#pragma float_control(pop)
#endif

#if defined(THIRD_PARTY_INCLUDES_END)
THIRD_PARTY_INCLUDES_END
#endif

#pragma pop_macro("max")
#pragma pop_macro("min")

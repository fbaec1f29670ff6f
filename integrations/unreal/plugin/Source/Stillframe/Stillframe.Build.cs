using System.IO;
using UnrealBuildTool;

public class Stillframe : ModuleRules
{
	public Stillframe(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		CppStandard = CppStandardVersion.Cpp20;
		// StillframeCore.cpp is a unity file already, and is tested as it stands.
		bUseUnity = false;

		PrivateIncludePaths.Add(Path.Combine(PluginDirectory, "Source", "ThirdParty", "StillframeCore"));

		PublicDependencyModuleNames.AddRange(new[] { "Core", "CoreUObject", "Engine" });
		PrivateDependencyModuleNames.AddRange(new[]
		{
			"ImageCore", "ImageWrapper", "InputCore", "Projects", "RenderCore", "Renderer", "RHI", "Slate", "SlateCore"
		});
	}
}

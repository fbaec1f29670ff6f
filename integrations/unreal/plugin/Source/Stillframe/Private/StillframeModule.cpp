#include "Interfaces/IPluginManager.h"
#include "Misc/Paths.h"
#include "Modules/ModuleManager.h"
#include "ShaderCore.h"
#include "StillframeGlue.h"

DEFINE_LOG_CATEGORY(LogStillframe);

class FStillframeModule : public IModuleInterface
{
public:
	virtual void StartupModule() override
	{
		const FString Folder = IPluginManager::Get().FindPlugin(TEXT("Stillframe"))->GetBaseDir();
		AddShaderSourceDirectoryMapping(TEXT("/Plugin/Stillframe"), FPaths::Combine(Folder, TEXT("Shaders")));
	}
};

IMPLEMENT_MODULE(FStillframeModule, Stillframe)

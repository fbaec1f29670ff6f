#pragma once

#include <string>
#include <vector>

namespace cli {

/// `stillframe check`. Prints a verdict on each file, and then throws if any is faulty. Needs no GPU.
void check_files(const std::vector<std::string>& files);

} // namespace cli

import os
import shlex

import lit.formats

config = globals()["config"]
params = globals()["lit_config"].params
build = params["build"]

config.name = "Sluice"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["hazards", "Inputs"]
if "long" in params:
    config.available_features.add("long")
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "test", "lit")
config.substitutions.append(("%root", os.path.dirname(config.test_source_root)))
config.substitutions.append(("%build", build))
# Sanitized code needs its runtime in each program that it enters: %{preload} goes before a program
# that loads the plugin, and %{cxx} before a CMake that configures a user of the library.
for name, variable, param in (("%{preload}", "LD_PRELOAD", "sanitizer_runtime"),
                              ("%{cxx}", "CXX", "sanitizer_cxx")):
    prefix = shlex.join(["env", f"{variable}={params[param]}"]) if param in params else ""
    config.substitutions.append((name, prefix))
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), "/usr/lib/llvm-22/bin", "/usr/bin", "/bin"])
# Where the models of the RTL are cached.
for name in ("HOME", "XDG_CACHE_HOME", "SLUICE_CACHE"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

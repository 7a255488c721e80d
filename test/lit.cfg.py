import os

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
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(build, "bin"), "/usr/lib/llvm-22/bin", "/usr/bin", "/bin"])
# Where the models of the RTL are cached.
for name in ("HOME", "XDG_CACHE_HOME", "SLUICE_CACHE"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

"""Compiles the package's machine code when it is built.

A wheel is for this platform, or for the one that RUMMYLAB_PLATFORM names by a tag below.
"""

import os
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

#: By a wheel's tag, its system and architecture.
PLATFORMS = {
    "manylinux2014_x86_64": ("linux", "x86_64"),
    "manylinux2014_aarch64": ("linux", "aarch64"),
    "macosx_10_9_x86_64": ("darwin", "x86_64"),
    "macosx_11_0_arm64": ("darwin", "aarch64"),
    "win_amd64": ("win32", "x86_64"),
}


class MachineCode(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, self.root)
        from rummylab.machine_code import loading

        if version == "editable":
            loading.object_files([loading.this_machine()])
            return
        tags = {platform: tag for tag, platform in PLATFORMS.items()}
        named = os.environ.get("RUMMYLAB_PLATFORM")
        if named and named not in PLATFORMS:
            sys.exit(f"RUMMYLAB_PLATFORM must be one of {', '.join(PLATFORMS)}.")
        platform = PLATFORMS[named] if named else loading.this_machine()[:2]
        for file in loading.object_files(loading.targets(*platform)):
            build_data["force_include"][str(file)] = f"rummylab/machine_code/built/{file.name}"
        build_data["pure_python"] = False
        build_data |= (
            {"tag": f"py3-none-{tags[platform]}"} if platform in tags else {"infer_tag": True}
        )

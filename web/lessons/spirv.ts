import { kernel } from "./kernel.ts";
import type { Lesson } from "./lesson.ts";

export const spirv: Lesson = {
  name: "gpu-spirv",
  title: "A kernel for Vulkan",
  about: "The same launch, through the spirv dialect to a binary, without LLVM.",
  ir: kernel,
  pipeline: `builtin.module(gpu-kernel-outlining, gpu.module(canonicalize),
  spirv-attach-target{ver=v1.3 caps=Shader exts=SPV_KHR_storage_buffer_storage_class},
  convert-gpu-to-spirv, spirv.module(spirv-lower-abi-attrs, spirv-update-vce))`,
  steps: [
    {
      stage: 3,
      view: "diff",
      text: "The kernel has been outlined, as for CUDA. Vulkan devices differ in what they can do, so the module is now told its target: a version of SPIR-V, capabilities and extensions. The conversion keeps within those.",
      shows: "spirv.target_env",
    },
    {
      stage: 4,
      text: "A `spirv.module` has appeared. There is no pointer arithmetic here: the memref is a struct around an array, and `spirv.AccessChain` picks an element of it. `index` has become `i32`. The interpreter goes on running the `gpu.module`, and does not check this copy.",
      shows: "spirv.AccessChain",
    },
    {
      stage: 5,
      view: "diff",
      text: "A Vulkan entry point takes no parameters. The buffer becomes a global variable with a set and a binding, by which the host finds it, and the size of a block becomes part of the module. mlirplay takes that size from the launch; `mlir-opt` wants a `spirv.entry_point_abi` attribute.",
      shows: "bind(0, 0)",
    },
    {
      stage: 7,
      text: "The dialect mirrors SPIR-V instruction for instruction, so writing the binary is the only step left. It opens with the magic number 0x07230203, and a driver can load it as it is.",
      shows: "0x07230203",
    },
  ],
  task: {
    stage: 6,
    text: "Compute `math.exp` of `%x` in place of the addition. CUDA needed a library for that. Does Vulkan?",
    change: ["arith.addf %x, %x", "math.exp %x"],
    answer: "No: `spirv.GL.Exp` is in an extended instruction set that every Vulkan driver has built in.",
    shows: "spirv.GL.Exp",
  },
};

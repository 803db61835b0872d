import { affine } from "./affine.ts";
import { branches } from "./branches.ts";
import { bufferization } from "./bufferization.ts";
import { canonicalisation } from "./canonicalisation.ts";
import { descriptors } from "./descriptors.ts";
import { generic } from "./generic.ts";
import type { Lesson } from "./lesson.ts";
import { nvvm } from "./nvvm.ts";
import { poison } from "./poison.ts";
import { spirv } from "./spirv.ts";
import { tosa } from "./tosa.ts";

/** In the order in which to take them. */
export const lessons: Lesson[] = [
  tosa,
  generic,
  bufferization,
  branches,
  descriptors,
  canonicalisation,
  affine,
  poison,
  nvvm,
  spirv,
];

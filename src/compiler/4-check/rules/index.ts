import { argumentsConfig } from './arguments-config.js';
import { arrayItems } from './array-items.js';
import { batchConfig } from './batch-config.js';
import { batchUncapped } from './batch-uncapped.js';
import { budget } from './budget.js';
import { clientRefuses } from './client-refuses.js';
import { coerceBoolean } from './coerce-boolean.js';
import { defaultInPartial } from './default-in-partial.js';
import { defaultInvalid } from './default-invalid.js';
import { descriptionLength } from './description-length.js';
import { descriptionMissing } from './description-missing.js';
import { disableComment } from './disable-comment.js';
import { enumDuplicate } from './enum-duplicate.js';
import { fieldUnsatisfiable } from './field-unsatisfiable.js';
import { fieldUntyped } from './field-untyped.js';
import { headerDefault } from './header-default.js';
import { headerDuplicate } from './header-duplicate.js';
import { headerMisspelt } from './header-misspelt.js';
import { headerName } from './header-name.js';
import { headerRange } from './header-range.js';
import { headerSensitive } from './header-sensitive.js';
import { headerType } from './header-type.js';
import { headerUnreachable } from './header-unreachable.js';
import { hintsConflict } from './hints-conflict.js';
import { listSize } from './list-size.js';
import { metadataLost } from './metadata-lost.js';
import { notCompiled } from './not-compiled.js';
import { outputDefault } from './output-default.js';
import { outputMismatch } from './output-mismatch.js';
import { patternFlags } from './pattern-flags.js';
import { patternUnportable } from './pattern-unportable.js';
import { promptArgument } from './prompt-argument.js';
import { propertyName } from './property-name.js';
import { registerLate } from './register-late.js';
import { requiredMismatch } from './required-mismatch.js';
import { resourceUri } from './resource-uri.js';
import { resultInvalid } from './result-invalid.js';
import { rootCombinator } from './root-combinator.js';
import { schemaEmpty } from './schema-empty.js';
import { schemaInvalid } from './schema-invalid.js';
import { schemaNot } from './schema-not.js';
import { schemaRef } from './schema-ref.js';
import { schemaSize } from './schema-size.js';
import { schemaUnconvertible } from './schema-unconvertible.js';
import { shapeDropsChecks } from './shape-drops-checks.js';
import { toolAnnotations } from './tool-annotations.js';
import { toolArguments } from './tool-arguments.js';
import { toolDuplicate } from './tool-duplicate.js';
import { toolName } from './tool-name.js';
import { toolReference } from './tool-reference.js';

/** In the order of docs/rules.md. */
export const RULES = [
  headerName,
  headerDuplicate,
  headerType,
  headerUnreachable,
  headerMisspelt,
  headerSensitive,
  headerRange,
  headerDefault,
  toolDuplicate,
  registerLate,
  resourceUri,
  toolArguments,
  schemaUnconvertible,
  schemaEmpty,
  schemaInvalid,
  shapeDropsChecks,
  metadataLost,
  patternFlags,
  notCompiled,
  fieldUnsatisfiable,
  fieldUntyped,
  coerceBoolean,
  defaultInvalid,
  defaultInPartial,
  requiredMismatch,
  promptArgument,
  outputDefault,
  outputMismatch,
  resultInvalid,
  argumentsConfig,
  rootCombinator,
  arrayItems,
  enumDuplicate,
  toolName,
  propertyName,
  patternUnportable,
  schemaNot,
  schemaRef,
  clientRefuses,
  toolReference,
  descriptionMissing,
  toolAnnotations,
  hintsConflict,
  descriptionLength,
  schemaSize,
  listSize,
  budget,
  batchUncapped,
  batchConfig,
  disableComment,
];

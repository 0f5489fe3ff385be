import type { RuleName } from '../../../model/diagnostics.js';
import type { Rule } from '../rule.js';
import { arrayItems } from './array-items.js';
import { batchConfig } from './batch-config.js';
import { batchUncapped } from './batch-uncapped.js';
import { headerDefault } from './header-default.js';
import { headerDuplicate } from './header-duplicate.js';
import { headerMisspelt } from './header-misspelt.js';
import { headerName } from './header-name.js';
import { headerRange } from './header-range.js';
import { headerSensitive } from './header-sensitive.js';
import { headerType } from './header-type.js';
import { headerUnreachable } from './header-unreachable.js';
import { metadataLost } from './metadata-lost.js';
import { notCompiled } from './not-compiled.js';
import { outputDefault } from './output-default.js';
import { patternFlags } from './pattern-flags.js';
import { propertyName } from './property-name.js';
import { rootCombinator } from './root-combinator.js';
import { schemaEmpty } from './schema-empty.js';
import { schemaInvalid } from './schema-invalid.js';
import { schemaRef } from './schema-ref.js';
import { schemaUnconvertible } from './schema-unconvertible.js';
import { toolName } from './tool-name.js';

export const RULES: Record<RuleName, Rule> = {
  'header-name': headerName,
  'header-duplicate': headerDuplicate,
  'header-type': headerType,
  'header-unreachable': headerUnreachable,
  'header-misspelt': headerMisspelt,
  'header-sensitive': headerSensitive,
  'header-range': headerRange,
  'header-default': headerDefault,
  'schema-unconvertible': schemaUnconvertible,
  'schema-empty': schemaEmpty,
  'schema-invalid': schemaInvalid,
  'metadata-lost': metadataLost,
  'output-default': outputDefault,
  'pattern-flags': patternFlags,
  'not-compiled': notCompiled,
  'root-combinator': rootCombinator,
  'array-items': arrayItems,
  'tool-name': toolName,
  'property-name': propertyName,
  'schema-ref': schemaRef,
  'batch-uncapped': batchUncapped,
  'batch-config': batchConfig,
};

import type { Location } from './location.js';

export type Severity = 'error' | 'warning' | 'info';

export const DEFAULT_LEVELS = {
  'header-name': 'error',
  'header-duplicate': 'error',
  'header-type': 'error',
  'header-unreachable': 'error',
  'header-misspelt': 'warning',
  'header-sensitive': 'warning',
  'header-range': 'warning',
  'header-default': 'warning',
  'schema-unconvertible': 'error',
  'schema-empty': 'error',
  'schema-invalid': 'error',
  'metadata-lost': 'warning',
  'output-default': 'warning',
  'pattern-flags': 'warning',
  'not-compiled': 'info',
  'root-combinator': 'warning',
  'array-items': 'warning',
  'tool-name': 'warning',
  'property-name': 'warning',
  'schema-ref': 'off',
  'batch-uncapped': 'warning',
  'batch-config': 'error',
} as const satisfies Record<string, Severity | 'off'>;

export type RuleName = keyof typeof DEFAULT_LEVELS;

export interface Diagnostic extends Location {
  rule: RuleName;
  severity: Severity;
  message: string;
  tool: string | null;
  /** A JSON Pointer into the tool's entry in `tools/list`, such as `/inputSchema/properties/limit`. */
  pointer: string | null;
}

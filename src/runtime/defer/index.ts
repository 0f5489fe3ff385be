// Leaves a schema unbuilt while the table has its JSON, which is until its tool is called.
import { digest } from '../fingerprint/digest.js';
import { dataText } from '../fingerprint/walk.js';
import { zodVersion } from '../fingerprint/zod4.js';
import { isObjectLike, type JsonObject } from '../json.js';
import { type Context, contextOf, type Feature, isUnpatched } from '../sdk/context.js';
import type { Direction, SdkServer } from '../sdk/members.js';
import { lookUpListed, Pending } from '../sdk/pending.js';
import type { Sdk } from '../sdk/sdk.js';
import type { Converted } from '../store/converted.js';
import { rowKey } from '../store/table.js';
import { contentOf } from './content.js';

type Build = (...holes: unknown[]) => unknown;
/** zod's `string` function, which tells the version of the zod that would build the schema. */
type ZodString = (() => object) | undefined;

const versions = new WeakMap<object, string>();

function versionOf(string: ZodString): string {
  if (string && !versions.has(string)) versions.set(string, zodVersion(string()));
  return string ? versions.get(string)! : '';
}

/** A schema's zod calls with the values of its holes. A module constant is one of these until someone reads it. */
class Recipe {
  private readonly skeleton: string;
  private readonly string: ZodString;
  private readonly build: Build;
  readonly holes: unknown[];
  private isBuilt = false;
  private schema: unknown;

  constructor(skeleton: string, string: ZodString, build: Build, holes: unknown[]) {
    this.skeleton = skeleton;
    this.string = string;
    this.build = build;
    this.holes = holes;
  }

  get(): unknown {
    if (!this.isBuilt)
      this.schema = this.build(...this.holes.map(hole => (hole instanceof Recipe ? hole.get() : hole)));
    this.isBuilt = true;
    return this.schema;
  }

  /** Once a schema exists someone may edit it, and its recipe no longer says what it is. */
  isUntouched(): boolean {
    if (this.isBuilt) return false;
    for (const hole of this.holes) if (hole instanceof Recipe && !hole.isUntouched()) return false;
    return true;
  }

  content(): string {
    const spell = (hole: unknown): string =>
      hole instanceof Recipe
        ? digest(hole.content())
        : isObjectLike(hole) || typeof hole === 'symbol'
          ? '!'
          : dataText(hole);
    return contentOf(this.skeleton, versionOf(this.string), this.holes.map(spell));
  }
}

const unreachable = (): void => {};
const FIELD = { parse: unreachable, safeParse: unreachable };

class Deferred extends Pending {
  /** With this it passes v1's test for a raw shape. */
  readonly field = FIELD;
  private readonly recipe: Recipe;
  private readonly converted: Converted;

  constructor(recipe: Recipe, converted: Converted) {
    super();
    this.recipe = recipe;
    this.converted = converted;
  }

  build(sdk: Sdk): object | undefined {
    return sdk.normalize(this.recipe.get());
  }

  lookUp(context: Context, direction: Direction, name?: string): Converted {
    return this.recipe.isUntouched()
      ? this.converted
      : lookUpListed(context, this.build(context.sdk)!, direction, name);
  }
}

interface DeferralSlot {
  converter: string;
  holes: unknown[];
  converted: Converted | null | undefined;
}

export const deferral: Feature = ({ store }) => {
  const sites = new Map<string, DeferralSlot>();

  function generatedFor(id: string, recipe: Recipe, converter: string): Converted | null | undefined {
    const { holes } = recipe;
    let site = sites.get(id);
    if (site?.converter !== converter || site.holes.some((hole, index) => hole !== holes[index]))
      sites.set(id, (site = { converter, holes, converted: store.table.get(rowKey(converter, recipe.content())) }));
    return site.converted;
  }

  return {
    lazy: (skeleton: string, string: ZodString, build: Build, ...holes: unknown[]) =>
      new Recipe(skeleton, string, build, holes),

    /** What to pass as a schema to `server[method]`: the real one, unless only the SDK's own code will see it. */
    defer(id: string, server: SdkServer, method: string, direction: Direction, recipe: Recipe): unknown {
      const found = store.mode === 'off' ? undefined : contextOf(server);
      // Another copy of the runtime, such as a linked package's, would not know our placeholder.
      const context = found?.core.store === store ? found : undefined;
      const own = context && ((context.methods as JsonObject)[method] ?? context.stock[method]);
      const isDirect =
        context && (server as unknown as JsonObject)[method] === own && isUnpatched(context, server, method);
      const converted = isDirect && recipe.isUntouched() && generatedFor(id, recipe, context.converters[direction].id);
      return converted ? new Deferred(recipe, converted) : recipe.get();
    },
  };
};

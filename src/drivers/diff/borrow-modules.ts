// Lends the work tree's installed packages to a checkout of the base.
import fs from 'node:fs';
import path from 'node:path';
import { manifestIn } from '../../project/manifests.js';
import { ancestors, isDependency, isInside } from '../../project/paths.js';
import { memberFolders } from '../../project/workspace.js';

/**
 * `inCopy` gives the checkout's counterpart of a path in the repository or above it. A link to a workspace package
 * must lead to the base's own, or the base would be evaluated with the head's schemas.
 */
export function borrowModules(repository: string, files: string[], inCopy: (original: string) => string): void {
  const manifests = files.filter(file => path.basename(file) === 'package.json');
  const folders = new Set(manifests.flatMap(file => ancestors(path.dirname(path.join(repository, file)))));
  for (const folder of ancestors(repository)) folders.add(folder);
  const members = new Map<string, Map<unknown, string>>();

  for (const folder of [...folders].sort()) {
    const [from, to] = [folder, inCopy(folder)].map(parent => path.join(parent, 'node_modules')) as [string, string];
    if (fs.existsSync(to) || isDependency(`${folder}${path.sep}`)) continue;
    if (!isInside(repository, folder)) {
      if (fs.existsSync(from)) link(from, to);
      continue;
    }
    members.set(folder, new Map(memberFolders(inCopy(folder)).map(member => [manifestIn(member).name, member])));
    const memberNamed = (name: string): string | undefined =>
      ancestors(folder)
        .map(above => members.get(above)?.get(name))
        .find(Boolean);
    for (const name of installedNames(from)) {
      const real = fs.realpathSync(path.join(from, name));
      const isOwn = isInside(repository, real) && !isDependency(real);
      // pnpm installs an injected workspace package as a copy.
      const member = isOwn || real.includes('file+') ? memberNamed(name) : undefined;
      link(member ?? (isOwn ? inCopy(real) : real), path.join(to, name));
    }
    // The head may have removed or renamed a package that the base uses.
    for (const [name, member] of members.get(folder)!)
      if (typeof name === 'string' && /^(@[\w.-]+\/)?\w[\w.-]*$/.test(name) && !fs.existsSync(path.join(from, name)))
        link(member, path.join(to, name));
  }
}

/** A folder that is the base may have packages of its own, in it or above it. They come before the work tree's. */
export function borrowOwnModules(original: string, copy: string): void {
  for (const folder of ancestors(original).reverse()) linkAll(path.join(folder, 'node_modules'), copy);
}

/** Makes the packages in `modules` those of `folder`, in place of any that it has borrowed. */
export function linkAll(modules: string, folder: string): void {
  for (const name of installedNames(modules)) {
    const place = path.join(folder, 'node_modules', name);
    // A link that the base brings along may lead to the user's own files.
    for (const above of ancestors(path.dirname(place))
      .filter(one => isInside(path.join(folder, 'node_modules'), one))
      .reverse())
      if (fs.lstatSync(above, { throwIfNoEntry: false })?.isSymbolicLink()) fs.unlinkSync(above);
    fs.rmSync(place, { recursive: true, force: true });
    link(fs.realpathSync(path.join(modules, name)), place);
  }
}

function installedNames(modules: string): string[] {
  const namesIn = (folder: string): string[] =>
    fs.existsSync(folder) ? fs.readdirSync(folder).filter(name => !name.startsWith('.')) : [];
  return namesIn(modules)
    .flatMap(name => (name.startsWith('@') ? namesIn(path.join(modules, name)).map(own => `${name}/${own}`) : name))
    .filter(name => fs.existsSync(path.join(modules, name)));
}

function link(target: string, place: string): void {
  fs.mkdirSync(path.dirname(place), { recursive: true });
  // Windows lets any user make a junction. Other systems ignore the type.
  fs.symlinkSync(target, place, 'junction');
}

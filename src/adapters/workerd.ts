// What an entry gets for the modules that only Cloudflare's runtime has. They let a Worker load, and do nothing.

const CLASS = 'class { constructor(ctx, env) { this.ctx = ctx; this.env = env; } }';
const UNAVAILABLE = "() => { throw new Error('This part of Cloudflare Workers is not available at build time'); }";

/** The code of each export, by specifier. */
export const WORKERD_MODULES: Record<string, Record<string, string>> = {
  'cloudflare:workers': {
    env: 'process.env',
    waitUntil: '() => {}',
    withEnv: '(env, run) => run()',
    DurableObject: CLASS,
    WorkerEntrypoint: CLASS,
    WorkflowEntrypoint: CLASS,
    RpcTarget: 'class {}',
    RpcStub: 'class {}',
    tracing: '{}',
  },
  'cloudflare:workflows': { NonRetryableError: 'class extends Error {}' },
  'cloudflare:email': { EmailMessage: 'class {}' },
  'cloudflare:sockets': { connect: UNAVAILABLE },
  'cloudflare:node': { httpServerHandler: '() => ({})', handleAsNodeRequest: UNAVAILABLE },
};

export const WRANGLER_CONFIGS = ['wrangler.jsonc', 'wrangler.json', 'wrangler.toml'];

// Loaded before a server. As that ends, it writes how often zod has converted a schema, by V8's count of calls.
const fs = require('node:fs');
const { Session } = require('node:inspector');

const session = new Session();
session.connect();
session.post('Profiler.enable');
session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: false });

process.on('exit', () =>
  session.post('Profiler.takePreciseCoverage', (_, { result }) => {
    const functions = result.filter(({ url }) => /node_modules\/zod/.test(url)).flatMap(script => script.functions);
    const calls = name =>
      functions.filter(one => one.functionName === name).reduce((sum, { ranges }) => sum + ranges[0].count, 0);
    const count = (calls('initializeContext') || calls('toJSONSchema')) + calls('zodToJsonSchema');
    fs.writeFileSync(process.env.CONVERSIONS_FILE, String(count));
  }),
);

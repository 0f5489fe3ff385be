// The seed of every property test. SEED is a number, or `random` for a new one, which is printed.
const { SEED = '1' } = process.env;

export const seed = SEED === 'random' ? Math.floor(Math.random() * 2 ** 31) : Number(SEED);

if (!Number.isInteger(seed)) throw new Error(`SEED must be a whole number or "random", and is "${SEED}".`);
if (SEED === 'random') console.log(`SEED=${seed}`);

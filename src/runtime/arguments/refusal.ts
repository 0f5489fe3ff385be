/** A call that a configured limit turns away. Unlike an error of the schema, it is final: no repair is tried. */
export class Refusal extends Error {}

"use strict";
// Written the way tsc compiles to CommonJS.
Object.defineProperty(exports, "__esModule", { value: true });
exports.address = exports.Colour = void 0;
exports.labelled = labelled;
const zod_1 = require("zod/v3");
var Colour;
(function (Colour) {
    Colour["Red"] = "red";
    Colour["Blue"] = "blue";
})(Colour || (exports.Colour = Colour = {}));
exports.address = zod_1.z.object({ street: zod_1.z.string(), colour: zod_1.z.nativeEnum(Colour) });
function labelled(label) {
    return zod_1.z.string().describe(label);
}

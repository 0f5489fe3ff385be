#!/usr/bin/env node
/* Copyright notice */
const { z } = require("zod")

exports.register = function (server) {
	server.tool("größe ändern", "Ändert die Größe 📏", {
		größe: z.number()
	}, () => ({ content: [] }))
	server.tool("2fa", { code: z.string() }, () => ({ content: [] }))
}

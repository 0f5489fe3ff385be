#!/usr/bin/env node
/* Copyright notice */
const { z } = require("zod")

const toolInput = {
	größe: z.number()
}

const tool2faInput = { code: z.string() }

exports.register = function (server) {
	server.tool("größe ändern", "Ändert die Größe 📏", { ...toolInput }, () => ({ content: [] }))
	server.tool("2fa", { ...tool2faInput }, () => ({ content: [] }))
}

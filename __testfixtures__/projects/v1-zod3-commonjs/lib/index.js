#!/usr/bin/env node
'use strict'
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js')
const { StdioServerTransport } = require('@modelcontextprotocol/sdk/server/stdio.js')
const { z } = require('zod/v3')
const fields = require('./fields')

function main () {
  const server = new McpServer({ name: 'v1-zod3-commonjs', version: '1.0.0' })
  const add = (name, shape) => {
    server.tool(name, shape, args => ({ content: [{ type: 'text', text: JSON.stringify(args) }] }))
  }
  add('ship', { from: fields.address, to: fields.address, note: (0, fields.labelled)('A note') })
  add('guess', {
    anything: z.any(),
    required: z.any().refine(value => value !== undefined),
    number: z.preprocess(value => value ?? 1, z.number()),
    failing: z.string().min(3).default('')
  })
  add('nothing', {})
  return server.connect(new StdioServerTransport())
}

main()

// Start Bluesky's PLC directory, PDS and AppView, and print the address of the PDS.
import { createRequire } from 'node:module'
import { Server } from 'node:net'
import { pathToFileURL } from 'node:url'

// Left alone, the servers would listen on every interface.
const { listen } = Server.prototype
Server.prototype.listen = function (target, ...rest) {
  const options = typeof target === 'object' ? target : { port: target }
  const callback = rest.find(argument => typeof argument === 'function')
  return listen.call(this, { ...options, host: '127.0.0.1' }, callback)
}

const installed = createRequire(`${process.argv[2]}/`).resolve('@atproto/dev-env')
const { TestNetwork } = await import(pathToFileURL(installed))
const network = await TestNetwork.create({ dbPostgresSchema: 'bots' })
console.log(`PDS http://127.0.0.1:${network.pds.port}`)

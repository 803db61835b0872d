package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"time"

	"mlirplay/core/diag"
	"mlirplay/server"
)

const defaultAddress = "127.0.0.1:8722"

var serveCommand = command{
	name:    "serve",
	summary: "serve the playground, and print its URL",
	run:     func(c *console, args []string) int { return c.report(serve(c, args), nil) },
	help: `Usage: mlirplay serve [--addr HOST:PORT]

Serves the playground until it is interrupted. The page does all its work in
the browser.

  --addr HOST:PORT   where to listen; port 0 takes any that is free. By default
                     ` + defaultAddress + `, or a free port if that is taken
`,
}

func serve(c *console, args []string) error {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	address := flags.String("addr", "", "")
	rest, err := parseFlags(flags, args)
	if err != nil {
		return err
	}
	if len(rest) > 0 {
		return diag.Errorf(0, "serve takes no file, but was given '%s'", rest[0])
	}
	site, err := server.Site()
	if err != nil {
		return err
	}
	listener, err := listen(*address)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "mlirplay is at http://%s/\n", listener.Addr())
	return (&http.Server{Handler: server.Page(site), ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

func listen(address string) (net.Listener, error) {
	if address != "" {
		return net.Listen("tcp", address)
	}
	if listener, err := net.Listen("tcp", defaultAddress); err == nil {
		return listener, nil
	}
	return net.Listen("tcp", "127.0.0.1:0")
}

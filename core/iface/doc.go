// Package iface owns the interfaces that ops of several dialects have, with
// the syntax and checks that go with them. Passes ask these, and never switch
// on op names.
package iface

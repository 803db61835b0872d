// Package ub gives the ub dialect its meaning.
package ub

import "mlirplay/interp"

// Rules returns the dialect's rules.
func Rules() interp.Rules {
	return interp.Rules{"poison": interp.Poisonous, "unreachable": interp.Unreachable}
}

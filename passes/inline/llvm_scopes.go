package inline

import (
	"slices"

	"mlirplay/core/iface"
	"mlirplay/core/ir"
)

const (
	aliasScopes   = "alias_scopes"
	noAliasScopes = "noalias_scopes"
)

// keepScopes restates, as alias scopes of one call, what body's own scopes and noalias arguments promise.
func (in *inliner) keepScopes(call, body *ir.Op) {
	renewed := map[*ir.Attr]*ir.Attr{}
	var renew func(*ir.Attr) *ir.Attr
	renew = func(attr *ir.Attr) *ir.Attr {
		switch {
		case renewed[attr] != nil:
		case attr.Kind() == ir.DistinctAttr:
			renewed[attr] = ir.Distinct(ir.Unit)
		case attr.Kind() == ir.ArrayAttr:
			return ir.ArrayOf(attr.Elems(), renew)
		case attr.Kind() == ir.DialectAttr:
			return attr.Def().Attr(ir.Each(attr.Elems(), renew)...)
		default:
			return attr
		}
		return renewed[attr]
	}
	var accesses []*ir.Op
	for op := range body.PreOrder() {
		if op.Is("llvm.intr.experimental.noalias.scope.decl") {
			op.SetAttr("scope", renew(op.Attr("scope")))
		}
		if op.Def.PropIndex(aliasScopes) >= 0 {
			op.SetAttr(aliasScopes, renew(op.Attr(aliasScopes)))
			op.SetAttr(noAliasScopes, renew(op.Attr(noAliasScopes)))
			accesses = append(accesses, op)
		}
	}
	in.scopeArguments(body, accesses)
	for _, op := range accesses {
		for _, name := range []string{aliasScopes, noAliasScopes, "access_groups"} {
			extend(op, name, call.Attr(name).Elems()...)
		}
	}
}

func extend(op *ir.Op, name string, more ...*ir.Attr) {
	if len(more) > 0 && op.Def.PropIndex(name) >= 0 {
		op.SetAttr(name, ir.Array(slices.Concat(op.Attr(name).Elems(), more)...))
	}
}

// scopeArguments gives each noalias argument a scope, and tells each access which of them it can touch.
func (in *inliner) scopeArguments(body *ir.Op, accesses []*ir.Op) {
	args := slices.DeleteFunc(slices.Clone(body.Body().Args()), func(arg *ir.Value) bool { return argAttr(arg, "llvm.noalias") == nil })
	if len(args) == 0 {
		return
	}
	domain := ir.LookupAttr("llvm.alias_scope_domain").Attr(ir.Distinct(ir.Unit), ir.String(body.SymbolName()))
	scopes := ir.Each(args, func(*ir.Value) *ir.Attr {
		scope := ir.LookupAttr("llvm.alias_scope").Attr(ir.Distinct(ir.Unit), domain, nil)
		in.Op("llvm.intr.experimental.noalias.scope.decl", nil, nil, ir.With("scope", scope))
		return scope
	})
	var escaped []*ir.Value // any call may use these
	for op := range body.PreOrder() {
		if iface.CallHook.Of(op) != nil || op.Is("llvm.ptrtoint") || op.Is("llvm.insertvalue") {
			escaped = append(escaped, objectsBehind(op.Operands())...)
		} else if op.Is("llvm.store") {
			escaped = append(escaped, objectsBehind(op.Operands()[:1])...)
		}
	}
	for _, op := range accesses {
		pointers, isCall := op.Operands(), iface.CallHook.Of(op) != nil
		if op.Is("llvm.store") {
			pointers = pointers[1:]
		}
		objects := objectsBehind(pointers)
		if slices.ContainsFunc(objects, isUnknownObject) {
			continue
		}
		onlyArgs := !isCall && !slices.ContainsFunc(objects, func(v *ir.Value) bool { return !slices.Contains(args, v) && v.Constant() == nil })
		for i, arg := range args {
			switch touches := slices.Contains(objects, arg); {
			case touches && onlyArgs:
				extend(op, aliasScopes, scopes[i])
			case !touches && (!isCall || !slices.Contains(escaped, arg)):
				extend(op, noAliasScopes, scopes[i])
			}
		}
	}
}

func isUnknownObject(v *ir.Value) bool {
	if v.IsArg() {
		return !v.Block().Parent().Has(ir.FunctionLike)
	}
	return v.From("llvm.alloca") == nil && v.Constant() == nil
}

// objectsBehind returns the values that the pointers among values are derived from.
func objectsBehind(values []*ir.Value) (objects []*ir.Value) {
	seen := map[*ir.Value]bool{}
	for work := slices.Clone(values); len(work) > 0; work = work[1:] {
		v := work[0]
		if seen[v] || !v.Type().Is("llvm.ptr") {
			continue
		}
		seen[v] = true
		switch sources, flows := iface.Incoming(v); {
		case flows:
			work = append(work, sources...)
		case v.From("llvm.getelementptr") != nil || v.From("llvm.addrspacecast") != nil || v.From("llvm.select") != nil:
			work = append(work, v.Op().Operands()...)
		default:
			objects = append(objects, v)
		}
	}
	return objects
}

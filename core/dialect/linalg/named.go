package linalg

import (
	"slices"
	"strings"

	"mlirplay/core/affine"
	"mlirplay/core/ir"
)

// named defines a named structured op.
type named struct {
	name string
	// maps spells the indexing maps as an einsum does: loops are the letters
	// from a on, and (xy) is a window, x * stride + y * dilation. If it is
	// empty, shaped operands are indexed alike, and no loop reduces.
	maps string
	// body names a function in body.go. The op's kind does, if it is empty.
	body string
	// open is set if an attribute may give other maps.
	open bool
}

var namedHook = ir.NewHook[*named]()

var namedOps = [...]named{
	{"copy", "", "cast", false},
	{"exp", "", "exp", false},
	{"log", "", "log", false},
	{"abs", "", "abs", false},
	{"ceil", "", "ceil", false},
	{"floor", "", "floor", false},
	{"negf", "", "negf", false},
	{"reciprocal", "", "reciprocal", false},
	{"round", "", "round", false},
	{"sqrt", "", "sqrt", false},
	{"rsqrt", "", "rsqrt", false},
	{"square", "", "square", false},
	{"tanh", "", "tanh", false},
	{"erf", "", "erf", false},
	{"add", "", "add", false},
	{"sub", "", "sub", false},
	{"mul", "", "mul", false},
	{"div", "", "div", false},
	{"div_unsigned", "", "div_unsigned", false},
	{"max", "", "max_signed", false},
	{"min", "", "min_signed", false},
	{"powf", "", "powf", false},
	{"select", "", "select", false},
	{"quantized_matmul", "ac,cb,,->ab", "quantized", false},
	{"mmt4d", "acdf,bcef->abde", "contract", false},
	{"batch_mmt4d", "abdeg,acdfg->abcef", "contract", false},
	{"quantized_batch_matmul", "abd,adc,,->abc", "quantized", false},
	{"matvec", "ab,b->a", "contract", false},
	{"vecmat", "b,ba->a", "contract", false},
	{"batch_matvec", "abc,ac->ab", "contract", false},
	{"batch_vecmat", "ac,acb->ab", "contract", false},
	{"dot", "a,a->", "contract", false},
	{"conv_1d", "(ab),b->a", "contract", false},
	{"conv_2d", "(ac)(bd),cd->ab", "contract", false},
	{"conv_3d", "(ad)(be)(cf),def->abc", "contract", false},
	{"conv_1d_nwc_wcf", "a(bd)e,dec->abc", "contract", false},
	{"conv_1d_ncw_fcw", "ad(ce),bde->abc", "contract", false},
	{"conv_2d_nhwc_hwcf", "a(be)(cf)g,efgd->abcd", "contract", false},
	{"conv_2d_nhwc_fhwc", "a(be)(cf)g,defg->abcd", "contract", false},
	{"conv_2d_nhwc_hwcf_q", "a(be)(cf)g,efgd,,->abcd", "quantized", false},
	{"conv_2d_nhwc_fhwc_q", "a(be)(cf)g,defg,,->abcd", "quantized", false},
	{"conv_2d_nchw_fchw_q", "ae(cf)(dg),befg,,->abcd", "quantized", false},
	{"conv_2d_nchw_fchw", "ae(cf)(dg),befg->abcd", "contract", false},
	{"conv_2d_ngchw_fgchw", "abf(dg)(eh),cbfgh->abcde", "contract", false},
	{"conv_2d_ngchw_gfchw", "abf(dg)(eh),bcfgh->abcde", "contract", false},
	{"conv_2d_nhwgc_gfhwc", "a(bf)(cg)dh,defgh->abcde", "contract", false},
	{"conv_2d_nhwgc_gfhwc_q", "a(bf)(cg)dh,defgh,,->abcde", "quantized", false},
	{"conv_2d_ngchw_gfchw_q", "abf(dg)(eh),bcfgh,,->abcde", "quantized", false},
	{"conv_3d_ndhwc_dhwcf", "a(bf)(cg)(dh)i,fghie->abcde", "contract", false},
	{"conv_3d_ndhwc_dhwcf_q", "a(bf)(cg)(dh)i,fghie,,->abcde", "quantized", false},
	{"conv_3d_ncdhw_fcdhw", "af(cg)(dh)(ei),bfghi->abcde", "contract", false},
	{"depthwise_conv_1d_nwc_wc", "a(bd)c,dc->abc", "contract", false},
	{"depthwise_conv_1d_ncw_cw", "ac(bd),cd->acb", "contract", false},
	{"depthwise_conv_1d_nwc_wcm", "a(be)c,ecd->abcd", "contract", false},
	{"depthwise_conv_2d_nhwc_hwc", "a(be)(cf)d,efd->abcd", "contract", false},
	{"depthwise_conv_2d_nchw_chw", "ad(be)(cf),def->adbc", "contract", false},
	{"depthwise_conv_2d_nhwc_hwc_q", "a(be)(cf)d,efd,,->abcd", "quantized", false},
	{"depthwise_conv_2d_nhwc_hwcm", "a(bf)(cg)d,fgde->abcde", "contract", false},
	{"depthwise_conv_2d_nhwc_hwcm_q", "a(bf)(cg)d,fgde,,->abcde", "quantized", false},
	{"depthwise_conv_3d_ndhwc_dhwc", "a(be)(cf)(dg)h,efgh->abcdh", "contract", false},
	{"depthwise_conv_3d_ncdhw_cdhw", "ah(be)(cf)(dg),hefg->ahbcd", "contract", false},
	{"depthwise_conv_3d_ndhwc_dhwcm", "a(bf)(cg)(dh)i,fghie->abcdie", "contract", false},
	{"pooling_nhwc_sum", "a(be)(cf)d,ef->abcd", "pool add", false},
	{"pooling_nchw_sum", "ab(ce)(df),ef->abcd", "pool add", false},
	{"pooling_nhwc_max", "a(be)(cf)d,ef->abcd", "pool max_signed", false},
	{"pooling_nhwc_max_unsigned", "a(be)(cf)d,ef->abcd", "pool max_unsigned", false},
	{"pooling_nchw_max", "ab(ce)(df),ef->abcd", "pool max_signed", false},
	{"pooling_nhwc_min", "a(be)(cf)d,ef->abcd", "pool min_signed", false},
	{"pooling_nhwc_min_unsigned", "a(be)(cf)d,ef->abcd", "pool min_unsigned", false},
	{"pooling_nwc_sum", "a(bd)c,d->abc", "pool add", false},
	{"pooling_ncw_sum", "ab(cd),d->abc", "pool add", false},
	{"pooling_nwc_max", "a(bd)c,d->abc", "pool max_signed", false},
	{"pooling_nwc_max_unsigned", "a(bd)c,d->abc", "pool max_unsigned", false},
	{"pooling_ncw_max", "ab(cd),d->abc", "pool max_signed", false},
	{"pooling_nwc_min", "a(bd)c,d->abc", "pool min_signed", false},
	{"pooling_nwc_min_unsigned", "a(bd)c,d->abc", "pool min_unsigned", false},
	{"pooling_ndhwc_sum", "a(bf)(cg)(dh)e,fgh->abcde", "pool add", false},
	{"pooling_ndhwc_max", "a(bf)(cg)(dh)e,fgh->abcde", "pool max_signed", false},
	{"pooling_ndhwc_min", "a(bf)(cg)(dh)e,fgh->abcde", "pool min_signed", false},
	{"fill", "", "cast", false},
	{"fill_rng_2d", ",,->ab", "random", false},
	{"matmul", "ac,cb->ab", "contract", true},
	{"batch_matmul", "abd,adc->abc", "contract", true},
	{"batch_reduce_matmul", "abd,adc->bc", "contract", true},
	{"contract", "", "contract", true},
	{"elementwise", "", "", true},
}

// expand makes the maps from their spelling. A missing stride or dilation is 1.
func (n *named) expand(strides, dilations []int64) []*affine.Map {
	loops, window := int(slices.Max([]byte(n.maps))-'a')+1, 0
	scaled := func(letter byte, factors []int64) *affine.Expr {
		if window < len(factors) {
			return affine.Mul(affine.Dim(int(letter-'a')), affine.Const(factors[window]))
		}
		return affine.Dim(int(letter - 'a'))
	}
	return ir.Each(strings.Split(strings.Replace(n.maps, "->", ",", 1), ","), func(text string) *affine.Map {
		m := affine.NewMap(loops, 0)
		for ; text != ""; text = text[1:] {
			if text[0] != '(' {
				m.Results = append(m.Results, scaled(text[0], nil))
				continue
			}
			m.Results = append(m.Results, affine.Add(scaled(text[1], strides), scaled(text[2], dilations)))
			text = text[3:]
			window++
		}
		return m
	})
}

func (n *named) nest(op *ir.Op) Nest {
	switch {
	case n.open && n.maps != "":
		return Nest{givenMaps(op), reducing(n.expand(nil, nil)).Reduces}
	case n.open && n.body != "":
		return reducing(givenMaps(op))
	case n.open && op.Attr(indexingMaps) != nil:
		return Nest{givenMaps(op), make([]bool, outputRank(op))}
	case n.maps != "":
		return reducing(n.expand(op.Attr("strides").Ints(), op.Attr("dilations").Ints()))
	}
	nest := elementwiseNest(op)
	for i, v := range op.Operands() {
		if v.Type().Rank() == 0 {
			nest.Maps[i] = affine.NewMap(len(nest.Reduces), 0)
		}
	}
	return nest
}

// function returns the name of the body of an op with these attributes.
func (n *named) function(attr func(string) *ir.Attr) string {
	if kind := attr("kind"); n.body == "" && kind.Is("linalg.elementwise_kind") {
		return kind.EnumText()
	}
	return n.body
}

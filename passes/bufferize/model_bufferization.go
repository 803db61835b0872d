package bufferize

import "mlirplay/core/ir"

func bufferizationModel(name string) *model {
	stays := func(*state, *ir.Op) {}
	switch name {
	case "bufferization.alloc_tensor":
		return &model{
			reads: always, blank: func(v *ir.Value) bool { return v.Op().Input("copy") == nil },
			bufferType: allocatedType, rewrite: rewriteAlloc,
		}
	case "bufferization.dealloc_tensor":
		return &model{rewrite: sameOnBuffers("memref.dealloc")}
	case "bufferization.to_tensor":
		return &model{
			readOnly:   func(_ *state, v *ir.Value) bool { return v.Op().Attr("writable") == nil },
			bufferType: func(_ *state, v *ir.Value) *ir.Type { return v.Op().Operand(0).Type() }, rewrite: stays,
		}
	case "bufferization.to_buffer":
		return &model{reads: always, writes: func(_ *state, use *ir.Use) bool { return use.Op().Attr("read_only") == nil }, rewrite: stays}
	case "bufferization.materialize_in_destination":
		m := updates(1, rewriteMaterialize)
		m.reads, m.inPlace = operand(0), always
		return m
	}
	return nil
}

func allocatedType(s *state, v *ir.Value) *ir.Type {
	if space := v.Op().Attr("memory_space"); space != nil {
		return plainBuffer(v.Type(), space)
	}
	return plainType(s, v)
}

func rewriteAlloc(s *state, op *ir.Op) {
	switch t, copied := allocatedType(s, op.Result()), op.Input("copy"); {
	case !op.IsUsed():
		s.Erase(op)
	case copied == nil:
		s.replace(op, s.alloc(t, op.Group("dynamic_sizes")))
	default:
		source := s.buffer(copied)
		buffer := s.allocLike(t, source)
		s.Do("memref.copy", source, buffer)
		s.replace(op, buffer)
	}
}

func rewriteMaterialize(s *state, op *ir.Op) {
	dest := s.buffer(op.Operand(1))
	s.Do("memref.copy", s.buffer(op.Operand(0)), dest)
	s.replace(op, ir.List(dest)[:len(op.Results())]...)
}

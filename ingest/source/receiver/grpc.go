package receiver

import (
	"time"

	"golang.org/x/sync/semaphore"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	_ "google.golang.org/grpc/encoding/gzip" // registers the compressor
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/tracewalk/tracewalk/ingest/format/otlp"
)

const (
	// maxReading is how many requests are read at a time. It is small, because gRPC
	// tells a message's size only once it holds all of it.
	maxReading = 4
	// streamWindow is how much a sender can send of a request that is not being read yet.
	streamWindow = 1 << 20
	maxStreams   = 32 // of one connection
)

type grpcServer struct {
	*grpc.Server
	in      *intake
	reading *semaphore.Weighted
}

func newGRPCServer(in *intake) server {
	s := &grpcServer{in: in, reading: semaphore.NewWeighted(maxReading)}
	s.Server = grpc.NewServer(
		grpc.ForceServerCodecV2(rawCodec{}),
		grpc.MaxRecvMsgSize(otlp.MaxRequest),
		grpc.MaxConcurrentStreams(maxStreams),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(maxReading*streamWindow),
		grpc.ConnectionTimeout(slowestHandshake),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	)
	for _, signal := range signals {
		// Export is a unary method, but gRPC would read such a request before its handler
		// could refuse it. So it is served as a stream, which looks the same on the wire.
		export := grpc.StreamDesc{
			StreamName: "Export",
			Handler:    func(_ any, stream grpc.ServerStream) error { return s.export(signal, stream) },
		}
		s.RegisterService(&grpc.ServiceDesc{ServiceName: signal.service, Streams: []grpc.StreamDesc{export}}, nil)
	}
	return s
}

func (s *grpcServer) stop() {
	deadline := time.AfterFunc(shutdownGrace, s.Stop)
	defer deadline.Stop()
	s.GracefulStop()
}

func (s *grpcServer) export(signal signal, stream grpc.ServerStream) error {
	body, err := s.read(stream)
	if err != nil {
		return err
	}
	defer s.in.inFlight.Release(int64(len(body)))
	if signal.protobuf == nil {
		return stream.SendMsg([]byte(nil))
	}
	taken, refused := s.in.accept(stream.Context(), signal.protobuf, body)
	if refused != nil {
		return s.refuse(refused)
	}
	return stream.SendMsg(taken.protobuf())
}

// read returns a request's body. The caller releases its length from intake.inFlight.
func (s *grpcServer) read(stream grpc.ServerStream) ([]byte, error) {
	if !s.in.await(stream.Context(), s.reading) {
		return nil, s.refuse(overloaded)
	}
	defer s.reading.Release(1)
	var body []byte
	received := make(chan error, 1)
	go s.in.sink.Guard(func() {
		err := status.Error(codes.Internal, "the request could not be read") // stands if RecvMsg panics
		defer func() { received <- err }()
		err = stream.RecvMsg(&body)
	})
	select {
	case <-time.After(slowestUpload):
		return nil, s.refuse(overloaded) // which ends the stream, and so the read
	case err := <-received:
		switch {
		case status.Code(err) == codes.ResourceExhausted:
			return nil, s.refuse(tooLarge)
		case err != nil:
			return nil, err
		case !s.in.inFlight.TryAcquire(int64(len(body))):
			return nil, s.refuse(overloaded)
		}
		return body, nil
	}
}

// refuse tells the user of a refusal, and returns it as the error for the sender.
func (s *grpcServer) refuse(r *refusal) error {
	s.in.complain(r)
	answer := status.New(r.code(), r.cause)
	if r.code() == codes.Unavailable {
		answer, _ = answer.WithDetails(&errdetails.RetryInfo{RetryDelay: durationpb.New(retryDelay)})
	}
	return answer.Err()
}

// rawCodec leaves messages as bytes, for the readers to decode.
type rawCodec struct{}

func (rawCodec) Name() string { return "proto" }

func (rawCodec) Marshal(message any) (mem.BufferSlice, error) {
	bytes, _ := message.([]byte)
	return mem.BufferSlice{mem.SliceBuffer(bytes)}, nil
}

func (rawCodec) Unmarshal(data mem.BufferSlice, message any) error {
	bytes, _ := message.(*[]byte)
	*bytes = data.Materialize()
	return nil
}

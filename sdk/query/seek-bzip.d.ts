declare module 'seek-bzip' {
  const Bunzip: {
    /** Throws unless the data fills `output` exactly. */
    decode(
      input: {readByte(): number; read(into: Buffer, offset: number, length: number): number},
      output: Buffer,
    ): Buffer;
  };
  export default Bunzip;
}
